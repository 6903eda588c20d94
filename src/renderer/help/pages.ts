// The manual's pages. They are the Markdown files of docs/, bundled with the window, so that they need no network.
import { lexer, type Token } from 'marked'
import { GLOSSARY, GUIDE } from '../state/manual'

const DOCS = '../../../docs/'

const sources = import.meta.glob<string>(
  ['../../../docs/{guide,reference}/*.md', '../../../docs/model-file.md'],
  {
    query: '?raw',
    import: 'default',
    eager: true
  }
)
const pictures = import.meta.glob<string>('../../../docs/pictures/*.png', {
  query: '?url',
  import: 'default',
  eager: true
})

export interface Page {
  /** The page's path under docs/, without its extension. */
  address: string
  title: string
  markdown: string
  tokens: Token[]
}

export const pages = new Map(
  Object.entries(sources).map(([path, markdown]): [string, Page] => {
    const address = path.slice(DOCS.length, -'.md'.length)
    const title = /^# (.*)/.exec(markdown)?.[1] ?? address
    return [address, { address, title, markdown, tokens: lexer(markdown) }]
  })
)

/** The name of a heading in an address, as GitHub makes it. */
export function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, '')
    .replace(/\s/g, '-')
}

/** Follows a relative link from a page, and returns its path under docs/ and its heading. */
function follow(link: string, from: Page): { path: string; hash: string } {
  const { pathname, hash } = new URL(link, `file:///docs/${from.address}.md`)
  return { path: pathname.replace(/^\/docs\//, ''), hash: decodeURIComponent(hash) }
}

/** Returns the address that a link leads to, or null if that is not a page of the manual. */
export function addressOfLink(link: string, from: Page): string | null {
  const { path, hash } = follow(link, from)
  const address = path.replace(/\.md$/, '')
  return pages.has(address) ? address + hash : null
}

export function pictureUrl(link: string, from: Page): string {
  return pictures[DOCS + follow(link, from).path]
}

/**
 * The guide's pages come in the order in which its first page links to them. The reference is in the order of its
 * titles.
 */
export function listContents(): { heading: string; pages: Page[] }[] {
  const all = [...pages.values()]
  const index = pages.get(GUIDE)?.markdown ?? ''
  const placeOf = ({ address }: Page): number =>
    address === GLOSSARY ? Infinity : index.indexOf(`(${address.replace('guide/', '')}.md)`)
  const isGuide = ({ address }: Page): boolean => address.startsWith('guide/')
  return [
    { heading: 'Jobs', pages: all.filter(isGuide).sort((a, b) => placeOf(a) - placeOf(b)) },
    {
      heading: 'Reference',
      pages: all.filter((page) => !isGuide(page)).sort((a, b) => a.title.localeCompare(b.title))
    }
  ]
}
