// The pieces of HTML that a report is built from.

/** HTML that is ready to use. Anything else that goes into a template is escaped, so that users' text stays text. */
export class Markup {
  constructor(readonly text: string) {}
}

/** Null, undefined and false render as nothing, so `condition && part` includes a part only if the condition holds. */
export type Content = Markup | string | number | null | undefined | false | Content[]

/** Matches 24 characters without a space, if at least four more follow. Such a run is too wide for a table column. */
const OVERLONG_RUN = /(\S{24}(?=\S{4}))/u
const SPACE_BEFORE_FLAG = / (?=--?[A-Za-z])/
const AFTER_COMMA = /(?<=,)/

function render(content: Content): string {
  if (content instanceof Markup) return content.text
  if (Array.isArray(content)) return content.map(render).join('')
  if (content === null || content === undefined || content === false) return ''
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** A template tag that escapes every value which is not `Markup` already. */
export function markup(pieces: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(pieces.reduce((text, piece, index) => text + render(contents[index - 1]) + piece))
}

const BREAK_POINT = markup`<wbr>`

function joinContent(items: Content[], separator: Content): Content {
  return items.map((item, index) => (index === 0 ? item : [separator, item]))
}

/** Lets a line break after an overlong run of characters, so that an ordinary word never has to break. */
function withBreakPoints(content: Content): Content {
  if (typeof content !== 'string') return content
  // Splitting at a capturing group leaves the matches at the odd indexes.
  return content.split(OVERLONG_RUN).map((part, index) => (index % 2 === 1 ? [part, BREAK_POINT] : part))
}

/** Turns the start of a sentence into a phrase that can follow a subject. */
export function lowerFirst(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1)
}

/** Shows a command line so that it breaks between its flags, or after a comma in a long list. */
export function commandLine(line: string): Markup {
  const flags = line
    .split(SPACE_BEFORE_FLAG)
    .map((flag) => markup`<span>${joinContent(flag.split(AFTER_COMMA), BREAK_POINT)}</span>`)
  return markup`<pre>${joinContent(flags, ' ')}</pre>`
}

/** Shows one value in large type. `context` is split at middle dots into lines below the value. */
export function tile(label: string, value: string, context: string): Markup {
  const contextLines = context.split(' · ').map((line) => markup`<small>${line}</small>`)
  return markup`<div><small>${label}</small><b>${value}</b>${contextLines}</div>`
}

/**
 * The first cell of each row is its heading. A table without column headings is styled as a list of facts.
 * The columns from index `numbersFrom` on are aligned as numbers.
 */
export function table(headings: string[] | null, rows: Content[][], { numbersFrom = Infinity } = {}): Markup {
  const alignment = (column: number): Content => column >= numbersFrom && markup` class="number"`
  const body = rows.map(([name, ...values]) => {
    const cells = values.map(
      (value, index) => markup`<td${alignment(index + 1)}>${withBreakPoints(value)}</td>`
    )
    return markup`<tr><th scope="row">${withBreakPoints(name)}</th>${cells}</tr>\n`
  })
  if (!headings) return markup`<table class="facts"><tbody>${body}</tbody></table>`
  const head = headings.map(
    (name, column) => markup`<th scope="col"${alignment(column)}>${withBreakPoints(name)}</th>`
  )
  return markup`<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`
}

export function section(title: string, ...contents: Content[]): Markup {
  return markup`<section><h2>${title}</h2>${contents}</section>\n`
}

/** Keeps short content on one printed page. */
export function keepTogether(...contents: Content[]): Markup {
  return markup`<div class="short">${contents}</div>`
}

export function figure(title: string, body: Content, caption: string): Markup {
  return markup`<figure><h3>${title}</h3>${body}<figcaption>${caption}</figcaption></figure>\n`
}

export function paragraph(text: string): Markup {
  return markup`<p>${text}</p>`
}
