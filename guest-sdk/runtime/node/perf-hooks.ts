import { performance } from "../web/performance.js";

export default { performance };
