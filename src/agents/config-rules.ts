/** Where an agent keeps hooks, and how it reads them. */
export interface ConfigRules {
  /** Its folder in the user's home, such as `.claude`. `agentHome` gives the one in force. */
  homeFolder: string;
  /** The variable that moves that folder, and the way from the variable's value to it. */
  homeVariable: { name: string; suffix: string } | undefined;
  /** Its folder in a project. */
  projectFolder: string;
  /** The variable in which it tells a hook the project's folder. */
  projectVariable: string | undefined;
}
