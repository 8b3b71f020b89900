// Says where a query is broken, and why. The editor's parser stops at the first wrong word; the engine's reads on.

function firstWrongToken(editor) {
  for (let line = 0; line < editor.lineCount(); line++) {
    const token = editor.getLineTokens(line, true).find(({ state, string }) => !state.OK && string.trim());
    if (token) return { line, start: token.start, state: token.state, rest: editor.getLine(line).slice(token.start).trim() };
  }
}

function cause({ state, rest }) {
  const [word] = rest.match(/^[?$]?[\p{L}\p{N}_:]+|^./u), expected = state.possibleCurrent ?? [];
  if (/^Prefix/.test(state.errorMsg)) return `the prefix ${word.split(":")[0]}: is not known. Correct it, or add a PREFIX line.`;
  if (/^[“”‘’「」]/.test(word)) return `${word} is not a straight quotation mark. Write " in its place.`;
  if (/^[！-～。]$/.test(word)) return `${word} is a full-width sign. Write ${word.normalize("NFKC").replace("。", ".")} in its place.`;
  if (/^["']/.test(word) && !rest.includes(word, 1)) return "this quotation mark is never closed.";
  if (/^(INSERT|DELETE|LOAD|CLEAR|DROP)$/i.test(word)) return "the graph can be asked, but not changed.";
  if (/^\p{L}[^:]*$/u.test(word) && !expected.includes(word.toUpperCase())) {
    return `“${word}” cannot stand here. Check its spelling; a name needs "quotation marks", and a variable a ? in front.`;
  }
  if (/^[?$<\p{L}]/u.test(word) && expected.includes(".")) return `a full stop or a semicolon is missing before ${word}.`;
  if (word === ",") return "no comma belongs here. Spaces part variables and values.";
  if (/^[.;})]$/.test(word)) return `something is missing before this “${word}”, or it is one too many.`;
  return state.errorMsg ?? `“${word}” cannot stand here.`;
}

export function explain(editor, engineSays) {
  if (/^(Failed to fetch|NetworkError|Load failed)/.test(engineSays)) return "The server does not answer. Is kg serve running?";
  if (!/not valid SPARQL/.test(engineSays)) return engineSays;
  const wrong = firstWrongToken(editor);
  if (wrong) {
    editor.setCursor(wrong.line, wrong.start);
    return `Line ${wrong.line + 1}, column ${wrong.start + 1}: ${cause(wrong)}`;
  }
  const { stack, queryType, inLiteral } = editor.getStateAfter(editor.lastLine(), true);
  const end = `Line ${editor.getValue().trimEnd().split("\n").length}: the query ends`;
  if (inLiteral) return `${end} inside a quotation.`;
  const closing = stack.findLast((symbol) => /^[})\]]$/.test(symbol));
  if (closing) return `${end}, but a closing ${closing} is missing.`;
  if (!queryType) return "There is no query. Begin with SELECT, ASK, CONSTRUCT or DESCRIBE.";
  if (!/^(SELECT|ASK|CONSTRUCT|DESCRIBE)$/i.test(queryType)) return "The graph can be asked, but not changed.";
  if (/variable that is unbound/.test(engineSays)) return "After SELECT stands a variable that is neither counted nor listed in GROUP BY.";
  if (/overrides an existing variable/.test(engineSays)) return "The name after an AS is already in use. Choose a new one.";
  if (!/[}>]/.test(editor.getValueWithoutComments().replace(/^\s*PREFIX.*/gim, ""))) return `${end} before its WHERE { … }.`;
  return engineSays;
}
