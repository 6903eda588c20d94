/** Markup that is ready to use. Anything else that goes into a template is escaped, so users' text stays text. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | null | undefined | false | Content[]

function render(content: Content): string {
  if (content instanceof Markup) return content.text
  if (Array.isArray(content)) return content.map(render).join('')
  if (content === null || content === undefined || content === false) return ''
  return String(content).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`)
}

export function markup(pieces: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(pieces.reduce((text, piece, index) => text + render(contents[index - 1]) + piece))
}

/** Lets a run of letters that no column could hold break, so that an ordinary word never has to. */
function breakable(content: Content): Content {
  if (typeof content !== 'string') return content
  return content.split(/(\S{24}(?=\S{4}))/u).map((part, at) => [part, at % 2 === 1 && markup`<wbr>`])
}

/** A command line, which breaks between its flags, and within a long list after a comma. */
export function commandLine(line: string): Markup {
  const flags = line.split(/ (?=--?[A-Za-z])/).map((flag, at) => {
    const items = flag.split(/(?<=,)/).map((item, place) => [place > 0 && markup`<wbr>`, item])
    return markup`${at > 0 && ' '}<span>${items}</span>`
  })
  return markup`<pre>${flags}</pre>`
}

export function tile(label: string, value: string, context: string): Markup {
  return markup`<div><small>${label}</small><b>${value}</b>${context.split(' · ').map((line) => markup`<small>${line}</small>`)}</div>`
}

/** The first cell of each row names it. Columns from `firstNumber` on are aligned as numbers. */
export function table(header: string[] | null, rows: Content[][], firstNumber = Infinity): Markup {
  const kind = (column: number): Content => column >= firstNumber && markup` class="number"`
  const head =
    header &&
    markup`<thead><tr>${header.map((name, column) => markup`<th scope="col"${kind(column)}>${breakable(name)}</th>`)}</tr></thead>`
  const body = rows.map(
    ([name, ...cells]) =>
      markup`<tr><th scope="row">${breakable(name)}</th>${cells.map((cell, index) => markup`<td${kind(index + 1)}>${breakable(cell)}</td>`)}</tr>\n`
  )
  return markup`<table class="${header ? '' : 'facts'}">${head}<tbody>${body}</tbody></table>`
}

export function section(title: string, ...contents: Content[]): Markup {
  return markup`<section><h2>${title}</h2>${contents}</section>\n`
}

export function figure(title: string, body: Content, caption: string): Markup {
  return markup`<figure><h3>${title}</h3>${body}<figcaption>${caption}</figcaption></figure>\n`
}

export function paragraph(text: string): Markup {
  return markup`<p>${text}</p>`
}
