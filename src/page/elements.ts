// Builds the page's elements. Text only ever becomes a text node, so users' text stays text.
import { MarginError } from '#core/errors'

type Tags = HTMLElementTagNameMap

export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Tags[Tag]>,
  ...children: (Node | string)[]
): Tags[Tag] {
  const created = Object.assign(document.createElement(tag), properties)
  created.append(...children)
  return created
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return element('button', { type: 'button', onclick }, label)
}

export function failureNotice(error: unknown): HTMLElement {
  if (!(error instanceof MarginError)) console.error(error)
  const message = error instanceof MarginError ? error.message : `Something went wrong: ${String(error)}`
  return element('p', { className: 'warning', role: 'alert' }, message)
}
