import * as z from "zod/mini";
import { isDeeperThan } from "../../system/json-depth.js";

const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"] as const;
const MAX_DEPTH = 24;

/** The keywords of JSON Schema that Barbless checks. Others, such as `description`, are kept for editors. */
export interface SettingsSchema {
  type?: (typeof TYPES)[number] | (typeof TYPES)[number][];
  enum?: (string | number | boolean | null)[];
  minimum?: number;
  maximum?: number;
  items?: SettingsSchema;
  anyOf?: SettingsSchema[];
  properties?: Record<string, SettingsSchema>;
  additionalProperties?: boolean | SettingsSchema;
  propertyNames?: { enum: string[] };
  required?: string[];
}

const inner: z.ZodMiniType<SettingsSchema> = z.lazy(() => shape);
const shape = z.partial(
  z.looseObject({
    type: z.union([z.enum(TYPES), z.array(z.enum(TYPES))], `Choose among ${TYPES.join(", ")}`),
    enum: z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])),
    minimum: z.number(),
    maximum: z.number(),
    items: inner,
    anyOf: z.array(inner),
    properties: z.record(z.string(), inner),
    additionalProperties: z.union([z.boolean(), inner]),
    propertyNames: z.object({ enum: z.array(z.string()) }),
    required: z.array(z.string()),
  }),
);

export const settingsShape: z.ZodMiniType<SettingsSchema> = z.pipe(
  z.custom<unknown>((value) => !isDeeperThan(value, MAX_DEPTH), `Nest it at most ${MAX_DEPTH} levels deep`),
  inner,
);
