import type { HttpHandler } from "../../config/hook.js";
import type { Runner } from "../runner.js";

export const runHttp: Runner<HttpHandler> = async () => ({ status: "skipped", detail: "There is no http runner." });
