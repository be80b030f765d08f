import { clearImmediate, clearInterval, clearTimeout, setImmediate, setInterval, setTimeout } from "../web/timers.js";
import promises from "./timers-promises.js";

export default { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate, promises };
