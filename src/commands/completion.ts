// The shells' scripts only pass the words on, so each command, flag and choice is completed as soon as it exists.
import { Argument, type Command, Option } from "commander";
import { publicName } from "../engine/lapses.js";
import { takeInventory } from "./inspection/inventory.js";

const SCRIPTS = {
  bash: `_barbless() {
  local IFS=$'\\n'
  COMPREPLY=($(barbless completion --words -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _barbless barbless`,
  zsh: `_barbless() {
  local -a found=(\${(f)"$(barbless completion --words -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _barbless barbless`,
  fish: `function __barbless_words
    set -l current (commandline -ct)
    barbless completion --words -- (commandline -opc)[2..] "$current" 2>/dev/null
end
complete -c barbless -a '(__barbless_words)'`,
};

export function register(program: Command): void {
  const command = program
    .command("completion")
    .description("print the script that completes this command line in your shell")
    .addArgument(new Argument("<shell>", Object.keys(SCRIPTS).join(", ")))
    .addOption(new Option("--words", "print what may stand for the last of the arguments").hideHelp())
    .allowExcessArguments()
    .action(async (shell: string, { words }: { words?: boolean }) => {
      if (words) for (const word of await candidates(program, command.args)) console.log(word);
      else if (Object.hasOwn(SCRIPTS, shell)) console.log(SCRIPTS[shell as keyof typeof SCRIPTS]);
      else command.error(`error: choose among ${Object.keys(SCRIPTS).join(", ")}`);
    });
}

async function candidates(program: Command, words: readonly string[]): Promise<string[]> {
  const help = program.createHelp();
  const current = words.at(-1) ?? "";
  let command = program;
  let awaiting: Option | undefined;
  let operands = 0;
  for (const word of words.slice(0, -1)) {
    const option = command.options.find(({ long, short }) => word === long || word === short);
    const inner = command.commands.find((each) => each.name() === word);
    // bash makes three words of `--agent=NAME`.
    if (awaiting) awaiting = word === "=" ? awaiting : undefined;
    else if (option?.required) awaiting = option;
    else if (inner) command = inner;
    else if (!word.startsWith("-") && !(command === program && word === "help")) operands++;
  }

  const { registeredArguments: declared } = command;
  const argument = declared[operands] ?? declared.find(({ variadic }) => variadic);
  let all: readonly string[];
  if (awaiting) all = awaiting.argChoices ?? [];
  else if (current.startsWith("-")) all = help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  else if (command.commands.length > 0) all = help.visibleCommands(command).map((each) => each.name());
  else if (argument?.name() === "shell") all = Object.keys(SCRIPTS);
  else all = argument?.argChoices ?? (argument?.name() === "hook" && argument.required ? await hookNames() : []);
  return [...new Set(all)].filter((word) => word.startsWith(current));
}

/** A project chooses its hooks' names, and only a plain word may be put on the user's command line. */
async function hookNames(): Promise<string[]> {
  const { items } = await takeInventory({});
  return items.flatMap(({ hook }) => publicName(hook) ?? []).filter((name) => /^\w[\w./-]*$/.test(name));
}
