// SEAM: import these from ./requested.js in commands/authoring and its tests, and delete this file.
export { requestedBy as wishesOf, TYPED_EVENTS } from "./requested.js";
