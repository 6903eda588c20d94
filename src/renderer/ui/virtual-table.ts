import type { Failure } from '#contract/endpoint'
import { onScopeDispose, shallowReactive, watch } from 'vue'
import type { Cell } from '#core/table/table'
import { failureOf } from '../bridge/client'
import { type Digits, widen } from './column-digits'

export interface TableColumn {
  label: string
  numeric?: boolean
  /** In pixels. By default it suits the label. */
  width?: number
  sortable?: boolean
  format?: (cell: Cell) => string
  /** Without a format: its numbers are amounts, of which so many digits mean something. */
  digits?: number
}

export interface TableRow {
  /** Its row in the dataset or file, from 0. Shown from 1, and used for selection. */
  row: number
  /** The cells of the columns that were asked for. */
  cells: Cell[]
}

/** A rectangle of a table: `count` rows from `offset`, in `columnCount` columns from `firstColumn`. */
export interface TableWindow {
  offset: number
  count: number
  firstColumn: number
  columnCount: number
}

/** A new function means new contents: the table then fetches afresh. */
export type RowLoader = (window: TableWindow) => Promise<TableRow[]> | TableRow[]

export interface TableSort {
  column: number
  descending: boolean
}

/** For rows that are already here in full. */
export function loaderOf(rows: TableRow[]): RowLoader {
  return ({ offset, count, firstColumn, columnCount }) =>
    rows
      .slice(offset, offset + count)
      .map(({ row, cells }) => ({ row, cells: cells.slice(firstColumn, firstColumn + columnCount) }))
}

const TILE_ROWS = 100
const TILE_COLUMNS = 50
const MOST_TILES = 60
const MOST_IN_FLIGHT = 2

export interface Tiles {
  state: { failure: Failure | null }
  /** Fetches what is missing of these columns, between two rows. Only the latest call is pursued. */
  show(rows: [number, number], columns: number[]): void
  rowAt(position: number, column: number): number | undefined
  cellAt(position: number, column: number): Cell | undefined
  digitsAt(column: number): Digits | undefined
  retry(): void
}

/** The part of a table that the window holds: a bounded set of tiles around what is on show. */
export function useTiles(loader: () => RowLoader): Tiles {
  const tiles = shallowReactive(new Map<string, { rows: TableRow[]; from: RowLoader }>())
  const state = shallowReactive<Tiles['state']>({ failure: null })
  const digits = new Map<number, Digits>()
  let inFlight = new Set<string>()
  let wanted: [number, number][] = []
  onScopeDispose(() => (wanted = []))

  async function fetchTile(down: number, across: number): Promise<void> {
    const key = `${down},${across}`
    const from = loader()
    const flight = inFlight
    flight.add(key)
    try {
      const rows = await from({
        offset: down * TILE_ROWS,
        count: TILE_ROWS,
        firstColumn: across * TILE_COLUMNS,
        columnCount: TILE_COLUMNS
      })
      if (from !== loader()) return
      if (![...tiles.values()].some((tile) => tile.from === from)) digits.clear()
      rows[0]?.cells.forEach((_, place) => {
        const column = across * TILE_COLUMNS + place
        digits.set(
          column,
          widen(
            digits.get(column),
            rows.map(({ cells }) => cells[place])
          )
        )
      })
      // Outdated tiles stay on show until the first new one arrives, so that sorting does not blink.
      for (const [old, tile] of tiles) if (tile.from !== from || tiles.size >= MOST_TILES) tiles.delete(old)
      tiles.set(key, { rows, from })
    } catch (error) {
      if (from === loader()) state.failure = failureOf(error)
    } finally {
      flight.delete(key)
    }
    fetchMissing()
  }

  function fetchMissing(): void {
    for (const [down, across] of wanted) {
      const key = `${down},${across}`
      if (state.failure || inFlight.size >= MOST_IN_FLIGHT) return
      if (tiles.get(key)?.from !== loader() && !inFlight.has(key)) void fetchTile(down, across)
    }
  }

  function retry(): void {
    state.failure = null
    inFlight = new Set()
    fetchMissing()
  }
  watch(loader, retry, { flush: 'post' })

  const entry = (position: number, column: number): TableRow | undefined =>
    tiles.get(`${Math.floor(position / TILE_ROWS)},${Math.floor(column / TILE_COLUMNS)}`)?.rows[
      position % TILE_ROWS
    ]

  return {
    state,
    retry,
    digitsAt: (column) => digits.get(column),
    rowAt: (position, column) => entry(position, column)?.row,
    cellAt: (position, column) => entry(position, column)?.cells[column % TILE_COLUMNS],
    show([top, bottom], columns) {
      const acrosses = new Set(columns.map((column) => Math.floor(column / TILE_COLUMNS)))
      wanted = []
      for (let down = Math.floor(top / TILE_ROWS); down * TILE_ROWS < bottom; down++) {
        for (const across of acrosses) wanted.push([down, across])
      }
      fetchMissing()
    }
  }
}
