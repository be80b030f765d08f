// Runs before all else, so that libraries that keep a reference to these globals get the working ones.
import { queueJob } from "./jobs.js";
import { GuestPromise } from "./promise.js";
import { random } from "./random.js";

Object.assign(globalThis, { Promise: GuestPromise, queueMicrotask: queueJob, self: globalThis, global: globalThis });
Math.random = random;
