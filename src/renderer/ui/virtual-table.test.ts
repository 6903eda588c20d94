import { describe, expect, test, vi } from 'vitest'
import { shallowRef } from 'vue'
import { elapse } from '../testing/bridge'
import { mount } from '../testing/mount'
import { HEADER, useTableCursor } from './table-cursor'
import { useTableLayout } from './table-layout'
import { type RowLoader, type TableWindow, useTiles } from './virtual-table'

/** A table with room for ten rows and five columns. */
function table(rowCount: number) {
  const columns = Array.from({ length: 100 }, (_, at) => ({ label: `c${at}`, minWidth: 100 }))
  const shape = { columns, rowCount, headerHeight: 30, pinned: 0 }
  const viewport = {
    isConnected: true,
    scrollTop: 0,
    scrollLeft: 0,
    scrollTo({ top, left }: ScrollToOptions) {
      Object.assign(this, { scrollTop: top ?? this.scrollTop, scrollLeft: left ?? this.scrollLeft })
    }
  }
  const layout = mount(() => useTableLayout(shallowRef(viewport as HTMLElement), shape)).state
  Object.assign(layout.size, { width: 576, height: 290 })
  const cursor = useTableCursor(shape, layout)
  const press = (key: string, modifiers = {}) => cursor.press({ key, ...modifiers } as KeyboardEvent)
  return { viewport, layout, cursor, press }
}

describe('the layout', () => {
  test('holds the rows and columns in view, and a few around them', () => {
    const { layout } = table(1000)
    layout.scrollTo({ top: 26 * 100, left: 1000 })
    expect([...layout.rowSpan, ...layout.columnSpan]).toEqual([92, 118, 8, 18])
  })

  test('reaches the last row of a table that is too tall to lay out', () => {
    const { layout, viewport, press } = table(5_000_000)
    press('End')
    expect(layout.rowSpan[1]).toBe(5_000_000)
    expect(parseInt(layout.contentStyle.height)).toBeLessThan(10_000_000)
    const fromTop = parseInt(layout.rowStyle(4_999_999).top) - viewport.scrollTop
    expect(fromTop).toBeGreaterThanOrEqual(30)
    expect(fromTop + 26).toBeLessThanOrEqual(290)
  })
})

describe('the cursor', () => {
  test('moves by cells, pages and ends, and stays in the table and in view', () => {
    const { cursor, viewport, press } = table(1000)
    for (const key of ['ArrowLeft', 'ArrowRight', 'ArrowDown', 'PageDown']) press(key)
    expect([cursor.position, cursor.column, viewport.scrollTop]).toEqual([11, 1, 52])
    for (const key of ['ArrowDown', 'ArrowRight']) press(key, { ctrlKey: true })
    expect([cursor.position, cursor.column, viewport.scrollLeft]).toEqual([999, 99, 9500])
    expect(press('a')).toBe(false)
  })

  test('reaches the header only by a single step up', () => {
    const { cursor, press } = table(1000)
    function after(key: string) {
      press(key)
      return cursor.position
    }
    expect(['PageUp', 'Home', 'ArrowUp', 'ArrowUp'].map(after)).toEqual([0, 0, HEADER, HEADER])
  })

  test('resizes its column with Shift, down to a minimum width', () => {
    const { layout, press } = table(10)
    function after(key: string) {
      press(key, { shiftKey: true })
      return layout.widthOf(0)
    }
    expect(['ArrowRight', 'ArrowLeft', 'ArrowLeft'].map(after)).toEqual([140, 100, 72])
  })
})

describe('the tiles', () => {
  const slowLoader = (cell: string) =>
    vi.fn(async ({ offset }: TableWindow) => {
      await new Promise((resolve) => setTimeout(resolve, 10))
      return [{ row: offset, cells: [cell] }]
    })

  test('skip the rows that a fast scroll has passed', async () => {
    const load = slowLoader('a')
    const tiles = mount(() => useTiles(() => load)).state
    for (const top of [0, 100, 200, 300, 400]) tiles.show([top, top + 10], [0, 5])
    await elapse(100)
    expect(load.mock.calls.map(([{ offset }]) => offset)).toEqual([0, 100, 400])
    expect(tiles.rowAt(400, 0)).toBe(400)
  })

  test('keep the old cells until new ones arrive, and can try again after a failure', async () => {
    const load = shallowRef<RowLoader>(slowLoader('old'))
    const tiles = mount(() => useTiles(() => load.value)).state
    tiles.show([0, 10], [0, 5])
    await elapse(100)
    load.value = slowLoader('new').mockRejectedValueOnce(new Error('No memory'))
    await elapse(100)
    expect(tiles.state.failure).not.toBeNull()
    tiles.retry()
    expect(tiles.cellAt(0, 0)).toBe('old')
    await elapse(100)
    expect([tiles.cellAt(0, 0), tiles.state.failure]).toEqual(['new', null])
  })
})
