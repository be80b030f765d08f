export { default } from "readable-stream";
