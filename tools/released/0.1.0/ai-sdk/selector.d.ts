import type { Selector } from "@saddlery/contracts";
import { type LanguageModel } from "ai";
export declare function modelSelector(model: LanguageModel): Selector;
