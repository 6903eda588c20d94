import { describe, expect, test } from 'vitest'
import { shallowRef } from 'vue'
import type { DatasetDescription } from '#contract/library'
import { useColumnRenames } from './column-renames'
import { useSelection } from './selection'
import { elapse, main } from '../testing/bridge'
import { openLibrary } from '../testing/library'
import { mount } from '../testing/mount'
import { useListing } from './use-listing'
import { useRows } from '../data/use-rows'

const describeColumn = (type: string, name = 'width') =>
  ({ versionId: 10, rowCount: 6, columns: [{ name, type }] }) as DatasetDescription

async function openListing() {
  const { library, iris } = await openLibrary({ place: { tab: 'fit' } })
  const selection = useSelection(iris)
  const listing = useListing(iris)
  const description = shallowRef(describeColumn('number'))
  const { between, count } = mount(() => useRows(description, listing)).state
  return { library, iris, selection, listing, description, rows: () => [...between(0, count.value)] }
}

describe('the selection', () => {
  test('is in the order of the rows', async () => {
    const { selection } = await openListing()
    selection.set([10, 2, 1])
    expect([...selection.rows]).toEqual([1, 2, 10])
    expect([2, 3, 99].map(selection.has)).toEqual([true, false, false])
  })

  test('follows clicks, which replace, add and take away', async () => {
    const { selection } = await openListing()
    function after(row: number, adding = false) {
      selection.pick(row, adding)
      return selection.rows.join()
    }
    expect([after(4), after(2, true), after(4, true), after(5), after(5)]).toEqual(['4', '2,4', '2', '5', ''])
  })
})

describe('the Data tab’s rows', () => {
  test('are all of a selection that is opened there, whatever was searched for', async () => {
    const { library, selection, listing, rows } = await openListing()
    listing.search = 'setosa'
    selection.set([4, 1])
    selection.showInData()
    expect([library.tab, listing.search, rows()]).toEqual(['data', '', [1, 4]])
    selection.set([])
    expect(rows()).toEqual([0, 1, 2, 3, 4, 5])
  })

  test('stay when one of them is clicked', async () => {
    const { selection, listing, rows } = await openListing()
    selection.set([1, 4])
    selection.showInData()
    listing.select(() => selection.pick(4))
    expect([selection.single, rows()]).toEqual([4, [1, 4]])
  })

  test('are sorted within an opened selection', async () => {
    const { selection, listing, rows } = await openListing()
    selection.set([1, 4])
    selection.showInData()
    listing.sort = { column: 'width', descending: true }
    await elapse()
    await main.last('data.rows').reply(Int32Array.of(5, 4, 3, 2, 1, 0))
    expect(rows()).toEqual([4, 1])
  })

  test('keep their filter and order when the column is renamed, and when that is undone', async () => {
    const { iris, listing, description } = await openListing()
    listing.open({ column: 'width', test: { kind: 'between', from: 1, to: 2 }, negated: false })
    listing.sort = { column: 'width', descending: true }
    for (const [from, to] of [
      ['width', 'breadth'],
      ['breadth', 'width'],
      ['width', 'span']
    ]) {
      await useColumnRenames(iris).recordDuring(
        [{ from, to }],
        async () => (description.value = describeColumn('number', to))
      )
      expect([listing.filters.map(({ column }) => column), listing.sort?.column]).toEqual([[to], to])
    }
  })

  test('lose a filter that no longer suits its column’s type', async () => {
    const { listing, description } = await openListing()
    listing.open({ column: 'width', test: { kind: 'between', from: 1, to: 2 }, negated: false })
    expect(listing.narrowed).toBe(true)
    description.value = describeColumn('text')
    expect(listing.narrowed).toBe(false)
  })
})
