import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { anchorOf, listContents, pages } from './pages'
import { renderPage } from './render-page'
import { searchManual } from './search'

function exists(address: string): boolean {
  const [path, anchor] = address.split('#')
  const headings = pages
    .get(path)
    ?.tokens.flatMap((token) => (token.type === 'heading' ? anchorOf(token.text) : []))
  return headings !== undefined && (anchor === undefined || headings.includes(anchor))
}

test('every link and picture of the manual leads somewhere', () => {
  const html = Array.from(pages.values(), renderPage).join('')
  const links = Array.from(html.matchAll(/href="([^"]*)"/g), ([, address]) => address)
  expect(links.length).toBeGreaterThan(100)
  expect(links.filter((address) => !exists(address))).toEqual([])
  expect(html).not.toContain('src="undefined"')
})

test('every page that the window links to exists', () => {
  const folder = join(import.meta.dirname, '..')
  const sources = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /(?<!test)\.(ts|vue)$/.test(file)
  )
  const code = sources.map((file) => readFileSync(join(folder, file), 'utf8')).join('')
  const addresses = Array.from(
    code.matchAll(/["']((?:guide|reference)\/[^"']+)["']/g),
    ([, address]) => address
  )
  expect(addresses.length).toBeGreaterThan(15)
  expect(addresses.filter((address) => !exists(address))).toEqual([])
})

test('the contents start with the guide, and hold every page', () => {
  const [jobs, reference] = listContents().map((part) => part.pages.map(({ title }) => title))
  expect([jobs[0], jobs.at(-1)]).toEqual(['Guide', 'Glossary'])
  expect(jobs.length + reference.length).toBe(pages.size)
})

test('a search gives the definition first, and needs all its words', () => {
  const [first] = searchManual('Support Vector')
  expect(first.address).toMatch(/^guide\/glossary/)
  expect(first.text).toMatch(/^Support vector\. A training row/)
  expect(searchManual('support zebra')).toEqual([])
})
