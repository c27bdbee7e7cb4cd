import { type CallContext, type JsonSchema, type Tool, type ToolAnnotations, type ToolResult } from "@saddlery/contracts";
type Outcome<Output> = {
    value: Output;
    issues?: undefined;
} | {
    issues: readonly {
        message: string;
        path?: readonly (PropertyKey | {
            key: PropertyKey;
        })[];
    }[];
};
export interface StandardSchema<Output = unknown> {
    readonly "~standard": {
        validate(value: unknown): Outcome<Output> | Promise<Outcome<Output>>;
        readonly types?: {
            readonly output: Output;
        };
        readonly jsonSchema?: {
            input(options: {
                target: "draft-2020-12";
            }): JsonSchema;
        };
    };
}
type Primitives = {
    string: string;
    number: number;
    integer: number;
    boolean: boolean;
    null: null;
};
type RequiredOf<Schema> = Schema extends {
    required: readonly (infer Name)[];
} ? Name : never;
type InputOf<Schema> = Schema extends StandardSchema<infer Output> ? Output : Schema extends {
    enum: readonly (infer Value)[];
} ? Value : Schema extends {
    properties: infer Fields;
} ? {
    [Name in keyof Fields & RequiredOf<Schema>]: InputOf<Fields[Name]>;
} & {
    [Name in Exclude<keyof Fields, RequiredOf<Schema>>]?: InputOf<Fields[Name]>;
} : Schema extends {
    items: infer Item;
} ? InputOf<Item>[] : Schema extends {
    type: infer Type extends keyof Primitives;
} ? Primitives[Type] : unknown;
export interface ToolDefinition<Schema> {
    name: string;
    description: string;
    inputSchema: Schema;
    jsonSchema?: JsonSchema;
    annotations?: ToolAnnotations;
    call(input: InputOf<Schema>, context: CallContext): ToolResult | string | Promise<ToolResult | string>;
}
export declare function defineTool<const Schema extends StandardSchema | JsonSchema>(definition: ToolDefinition<Schema>): Tool;
export {};
