import type { ModelHandler } from "../../config/hook.js";
import type { Runner } from "../runner.js";

export const runModel: Runner<ModelHandler> = async () => ({ status: "skipped", detail: "There is no model runner." });
