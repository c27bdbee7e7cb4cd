// A worker that prints what became of one template.
import { createRenderer } from "@saddlery/skills-template";

export default {
  async test(): Promise<void> {
    console.log(JSON.stringify(await createRenderer().render("{{ 1 + 1 }}", {})));
  },
};
