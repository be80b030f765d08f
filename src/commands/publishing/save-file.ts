// SEAM: import these from system/save-file.js in commands/authoring, and delete this file.
export { saveFile, unwritable } from "../../system/save-file.js";
