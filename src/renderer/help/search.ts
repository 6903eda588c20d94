// Finds the passages of the manual that hold all the words of a query.
import type { Token, Tokens } from 'marked'
import { GLOSSARY } from '../state/manual'
import { anchorOf, type Page, pages } from './pages'

const MAX_RESULTS = 30

/** A paragraph, an item of a list or a row of a table. */
export interface Passage {
  address: string
  /** The titles of its page and its section. */
  place: string
  text: string
  /**
   * The words that name what it is about: the first cell of a row, the term that starts a definition, or else its
   * section's heading.
   */
  topic: string
}

function plainText(token: Token): string {
  if (token.type === 'image') return ''
  if ('tokens' in token && token.tokens) return token.tokens.map(plainText).join('')
  return 'text' in token ? String(token.text) : ''
}

/** Splits a block into its passages. Each is a list of parts: a row's cells, a term and its definition, or one text. */
function splitBlock(token: Token): string[][] {
  if (token.type === 'list') return (token as Tokens.List).items.map((item) => [plainText(item)])
  if (token.type === 'paragraph') {
    const [first, ...rest] = (token as Tokens.Paragraph).tokens
    if (first.type === 'strong') return [[plainText(first), rest.map(plainText).join('').trim()]]
  }
  if (token.type !== 'table') return [[plainText(token)]]
  return (token as Tokens.Table).rows.map((row) => row.map(({ tokens }) => tokens.map(plainText).join('')))
}

function passagesOf({ address, title, tokens }: Page): Passage[] {
  const passages: Passage[] = []
  let section = { address, place: title, heading: title }
  for (const token of tokens) {
    if (token.type !== 'heading') {
      for (const cells of splitBlock(token)) {
        const topic = cells.length > 1 ? cells[0] : section.heading
        passages.push({
          address: section.address,
          place: section.place,
          text: cells.join(cells[0].endsWith('.') ? ' ' : ' · '),
          topic
        })
      }
    } else if (token.depth > 1) {
      const heading = plainText(token)
      section = { address: `${address}#${anchorOf(heading)}`, place: `${title} › ${heading}`, heading }
    }
  }
  return passages.filter(({ text }) => text.trim() !== '')
}

const passages = [...pages.values()].flatMap(passagesOf)

export function wordsOf(query: string): string[] {
  return query
    .toLowerCase()
    .split(/\s+/)
    .filter((word) => word !== '')
}

/**
 * Returns every matching glossary entry, and the best match in each other section. Glossary entries whose term has the
 * words come first, then other passages whose topic has them, and then the rest.
 */
export function searchManual(query: string): Passage[] {
  const words = wordsOf(query)
  const hasAllWords = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word))
  function rank({ address, topic }: Passage): number {
    if (!hasAllWords(topic)) return 2
    return address === GLOSSARY ? 0 : 1
  }
  const matches = passages.filter(({ place, text }) => hasAllWords(`${place} ${text}`))
  const bySection = Map.groupBy(
    matches.sort((a, b) => rank(a) - rank(b)),
    ({ address, topic }) => (address === GLOSSARY ? topic : address)
  )
  return Array.from(bySection.values(), ([best]) => best).slice(0, MAX_RESULTS)
}
