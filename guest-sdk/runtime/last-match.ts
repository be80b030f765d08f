// The engine lacks `RegExp.$1` and its kin. Its `test`, `match` and `replace` all go through a replaced `exec`.
const { exec } = RegExp.prototype;
let last: RegExpExecArray | undefined;

RegExp.prototype.exec = function (text: string): RegExpExecArray | null {
  const match = exec.call(this, text);
  last = match ?? last;
  return match;
};

for (const [group, name] of ["lastMatch", "$1", "$2", "$3", "$4", "$5", "$6", "$7", "$8", "$9"].entries()) {
  Object.defineProperty(RegExp, name, { get: () => last?.[group] ?? "" });
}

export {};
