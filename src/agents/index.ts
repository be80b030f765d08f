export { answer, deliversContext, lossesIn } from "./answer.js";
export { canonicalEventName, hasMatchField, matchSubjects } from "./matching.js";
export { forEachEditedFile } from "./parts.js";
export { payloadFor, toolResultOf } from "./payload.js";
export { readReply } from "./read-reply.js";
export { receive, withToolInput } from "./receive.js";
export { replacementsIn } from "./replace-result.js";
export { readingsOf } from "./tools/readings.js";
export { type EventInput, type OwnAction, typedEventOf } from "./typed-event.js";
