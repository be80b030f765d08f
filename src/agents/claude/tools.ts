// Its tools that run commands or name files have the common names, and are read without a table.
import type { ToolArguments } from "../protocol.js";

export const HARMLESS_TOOLS: readonly string[] = [
  ...["AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "Skill", "ToolSearch", "DeferredToolPlaceholder"],
  ...["TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskStop", "TaskOutput", "StructuredOutput"],
  ...["CronCreate", "CronDelete", "CronList", "ScheduleWakeup", "ListAgents", "SendMessage", "ExitWorktree"],
  ...["ListMcpResourcesTool", "PushNotification", "ReadNotifications"],
];

export const TOOL_ARGUMENTS: ToolArguments = {
  Artifact: { file_path: "read", file_paths: "read", out_dir: "write" },
  Projects: { local_path: "read", path: "harmless" },
  SendUserMessage: { attachments: "read", file_name: "harmless", file_uuid: "harmless" },
  Workflow: { scriptPath: "read" },
  LSP: { filePath: "read" },
  ReadMcpResourceTool: { uri: "address" },
  ReadMcpResourceDirTool: { uri: "address" },
  EnterWorktree: { path: "harmless", name: "harmless" },
  Bash: { description: "harmless" },
  // A type only narrows a search, where a glob can bring ignored files into it.
  Grep: { type: "harmless" },
  ReportFindings: { file: "harmless" },
};
