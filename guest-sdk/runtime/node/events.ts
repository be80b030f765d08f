import type { EventEmitter as NodeEmitter } from "node:events";
import Emitter from "events/events.js";

export const EventEmitter: typeof NodeEmitter = Emitter;

export default EventEmitter;
