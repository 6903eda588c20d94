import { reactive } from 'vue'
import type { TableLayout, TableShape } from './table-layout'

/** The position of the row of column names. */
export const HEADER = -1
/** The change in a column's width, in pixels, for Shift+Left or Shift+Right. */
const RESIZE_STEP = 40

export interface TableCursor {
  position: number
  column: number
  /** Handles a key press. Returns false if the key is not a navigation key. */
  press(event: KeyboardEvent): boolean
}

/** The cell that the keyboard is on. It moves as in a spreadsheet. */
export function useTableCursor(shape: Readonly<TableShape>, layout: TableLayout): TableCursor {
  function moveTo(position: number, column = cursor.column): void {
    cursor.position = Math.max(HEADER, Math.min(shape.rowCount - 1, position))
    cursor.column = Math.max(0, Math.min(shape.columns.length - 1, column))
    layout.revealRow(Math.max(0, cursor.position))
    layout.revealColumn(cursor.column)
  }

  function press({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): boolean {
    const { position, column } = cursor
    const step = ctrlKey || metaKey ? Infinity : 1
    const columnsMoved = { ArrowLeft: -1, ArrowRight: 1 }[key]
    const rowsMoved = {
      ArrowUp: -step,
      ArrowDown: step,
      PageUp: -layout.pageRows,
      PageDown: layout.pageRows,
      Home: -Infinity,
      End: Infinity
    }[key]
    // Only a single step up reaches the header. The larger jumps stop at the first row.
    const topmost = rowsMoved === -1 ? HEADER : 0
    if (columnsMoved && shiftKey) layout.resize(column, layout.widthOf(column) + columnsMoved * RESIZE_STEP)
    else if (columnsMoved) moveTo(position, column + columnsMoved * step)
    else if (rowsMoved) moveTo(Math.max(topmost, position + rowsMoved))
    return Boolean(columnsMoved ?? rowsMoved)
  }

  const cursor: TableCursor = reactive({ position: 0, column: 0, press })
  return cursor
}
