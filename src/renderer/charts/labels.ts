/** Cuts a label to at most `most` characters, keeping its start and its last `tail`. */
export function shortened(text: string, most: number, tail = 0): string {
  return text.length > most ? `${text.slice(0, most - 1 - tail)}…${text.slice(text.length - tail)}` : text
}
