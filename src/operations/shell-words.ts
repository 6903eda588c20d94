/** One argument as a POSIX shell needs it. Within single quotes nothing is special but the quote itself. */
export function shellWord(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}
