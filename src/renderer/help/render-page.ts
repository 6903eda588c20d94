// Turns a page of the manual into HTML.
import { Marked } from 'marked'
import { addressOfLink, anchorOf, type Page, pictureUrl } from './pages'

/**
 * A link to another page holds that page's address, which `ManualPage` follows. A link that leaves the manual becomes
 * plain text.
 */
export function renderPage(page: Page): string {
  const marked = new Marked({
    renderer: {
      heading({ depth, text, tokens }) {
        // The dialog's own title is its first heading.
        const tag = `h${depth + 2}`
        return `<${tag} data-anchor="${anchorOf(text)}">${this.parser.parseInline(tokens)}</${tag}>`
      },
      link({ href, tokens }) {
        const address = addressOfLink(href, page)
        const text = this.parser.parseInline(tokens)
        return address === null ? text : `<a href="${address}">${text}</a>`
      }
    },
    walkTokens(token) {
      if (token.type === 'image') token.href = pictureUrl(String(token.href), page)
    }
  })
  return marked.parse(page.markdown, { async: false })
}
