// The input types of VirtualTable, and its cache of fetched cells. Cells are fetched in rectangular blocks called
// tiles.
import type { Failure } from '#contract/endpoint'
import { onScopeDispose, shallowReactive, watch } from 'vue'
import type { Cell } from '#core/table/table'
import { failureOf } from '../bridge/client'
import { type Digits, widenDigits } from './column-digits'

export interface TableColumn {
  label: string
  numeric?: boolean
  /** A column is as wide as its label and its cells need, and at least this many pixels. */
  minWidth?: number
  /** The pixels that a cell needs beside its text, such as for a symbol. */
  extraWidth?: number
  /** True if the cells are names, such as classes. They are shortened so that they still differ. */
  holdsNames?: boolean
  sortable?: boolean
  highlighted?: boolean
  format?: (cell: Cell) => string
  /** The maximum number of digits to show. Setting it also enables thousands separators. `format` overrides it. */
  digits?: number
}

export interface TableRow {
  /** The row's index in the dataset or file. It is used for selection, and shown counting from 1. */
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

/** Fetches a rectangle of cells. Passing a new function makes the table reload its contents. */
export type RowLoader = (window: TableWindow) => Promise<TableRow[]> | TableRow[]

export interface TableSort {
  column: number
  descending: boolean
}

/** Makes a loader for rows that the window already holds in full. */
export function loaderOf(rows: TableRow[]): RowLoader {
  return ({ offset, count, firstColumn, columnCount }) =>
    rows
      .slice(offset, offset + count)
      .map(({ row, cells }) => ({ row, cells: cells.slice(firstColumn, firstColumn + columnCount) }))
}

const TILE_ROWS = 100
const TILE_COLUMNS = 50
const MAX_TILES = 60
const MAX_FETCHES = 2

export interface Tiles {
  state: { failure: Failure | null }
  /** Fetches the tiles that cover these columns between two positions. Each call replaces the one before. */
  show(rows: [number, number], columns: number[]): void
  rowAt(position: number, column: number): number | undefined
  cellAt(position: number, column: number): Cell | undefined
  digitsAt(column: number): Digits | undefined
  retry(): void
}

/** Where a tile lies, counted in tiles from the table's top left. */
interface TileAddress {
  tileRow: number
  tileColumn: number
}

interface Tile {
  rows: TableRow[]
  /** The loader that fetched this tile. The tile is outdated once the table's loader changes. */
  loader: RowLoader
}

const tileKey = (tileRow: number, tileColumn: number): string => `${tileRow},${tileColumn}`

/** Fetches the tiles that cover the visible cells, and caches at most `MAX_TILES` of them. */
export function useTiles(currentLoader: () => RowLoader): Tiles {
  const tiles = shallowReactive(new Map<string, Tile>())
  const state = shallowReactive<Tiles['state']>({ failure: null })
  const digitsByColumn = new Map<number, Digits>()
  let pendingKeys = new Set<string>()
  let wantedTiles: TileAddress[] = []
  onScopeDispose(() => (wantedTiles = []))

  function recordDigits(rows: TableRow[], firstColumn: number): void {
    const columnCount = rows[0]?.cells.length ?? 0
    for (let at = 0; at < columnCount; at++) {
      const column = firstColumn + at
      const cells = rows.map((row) => row.cells[at])
      digitsByColumn.set(column, widenDigits(digitsByColumn.get(column), cells))
    }
  }

  /**
   * Outdated tiles stay visible until the first new tile arrives, so that the table does not flicker when it is
   * sorted.
   */
  function storeTile({ tileRow, tileColumn }: TileAddress, tile: Tile): void {
    const isFirstOfLoader = ![...tiles.values()].some(({ loader }) => loader === tile.loader)
    if (isFirstOfLoader) digitsByColumn.clear()
    recordDigits(tile.rows, tileColumn * TILE_COLUMNS)
    // The map runs from the oldest tile to the newest, so a full cache loses its oldest.
    for (const [key, { loader }] of tiles) {
      if (loader !== tile.loader || tiles.size >= MAX_TILES) tiles.delete(key)
    }
    tiles.set(tileKey(tileRow, tileColumn), tile)
  }

  async function fetchTile(address: TileAddress): Promise<void> {
    const key = tileKey(address.tileRow, address.tileColumn)
    const loader = currentLoader()
    // `retry` replaces `pendingKeys`. Keep a reference to the current set, so that an older fetch does not modify the
    // new set.
    const pendingAtStart = pendingKeys
    pendingAtStart.add(key)
    try {
      const rows = await loader({
        offset: address.tileRow * TILE_ROWS,
        count: TILE_ROWS,
        firstColumn: address.tileColumn * TILE_COLUMNS,
        columnCount: TILE_COLUMNS
      })
      if (loader !== currentLoader()) return
      storeTile(address, { rows, loader })
    } catch (error) {
      if (loader === currentLoader()) state.failure = failureOf(error)
    } finally {
      pendingAtStart.delete(key)
    }
    fetchWantedTiles()
  }

  function fetchWantedTiles(): void {
    for (const address of wantedTiles) {
      if (state.failure || pendingKeys.size >= MAX_FETCHES) return
      const key = tileKey(address.tileRow, address.tileColumn)
      const isUpToDate = tiles.get(key)?.loader === currentLoader()
      if (!isUpToDate && !pendingKeys.has(key)) void fetchTile(address)
    }
  }

  function retry(): void {
    state.failure = null
    pendingKeys = new Set()
    fetchWantedTiles()
  }
  watch(currentLoader, retry, { flush: 'post' })

  function tableRowAt(position: number, column: number): TableRow | undefined {
    const tile = tiles.get(tileKey(Math.floor(position / TILE_ROWS), Math.floor(column / TILE_COLUMNS)))
    return tile?.rows[position % TILE_ROWS]
  }

  return {
    state,
    retry,
    digitsAt: (column) => digitsByColumn.get(column),
    rowAt: (position, column) => tableRowAt(position, column)?.row,
    cellAt: (position, column) => tableRowAt(position, column)?.cells[column % TILE_COLUMNS],
    show([top, bottom], columns) {
      const tileColumns = new Set(columns.map((column) => Math.floor(column / TILE_COLUMNS)))
      wantedTiles = []
      for (let tileRow = Math.floor(top / TILE_ROWS); tileRow * TILE_ROWS < bottom; tileRow++) {
        for (const tileColumn of tileColumns) wantedTiles.push({ tileRow, tileColumn })
      }
      fetchWantedTiles()
    }
  }
}
