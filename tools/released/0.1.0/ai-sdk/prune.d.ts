import type { ModelMessage } from "ai";
export declare function pruneEachStep(session: {
    pruneHistory(messages: ModelMessage[]): ModelMessage[];
}): (step: {
    messages: ModelMessage[];
}) => {
    messages: ModelMessage[];
};
