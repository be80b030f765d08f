import { httpClient } from "./http-client.js";

export default httpClient("http:");
