import { reactive } from 'vue'
import type { TableLayout, TableShape } from './table-layout'

/** The position of the row of column names. */
export const HEADER = -1
const RESIZE_STEP = 40

export interface TableCursor {
  position: number
  column: number
  /** False for a key that is not the cursor's. */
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
    const across = { ArrowLeft: -1, ArrowRight: 1 }[key]
    const down = {
      ArrowUp: -step,
      ArrowDown: step,
      PageUp: -layout.pageRows,
      PageDown: layout.pageRows,
      Home: -Infinity,
      End: Infinity
    }[key]
    if (across && shiftKey) layout.resize(column, layout.widthOf(column) + across * RESIZE_STEP)
    else if (across) moveTo(position, column + across * step)
    else if (down) moveTo(Math.max(down === -1 ? HEADER : 0, position + down))
    return Boolean(across ?? down)
  }

  const cursor: TableCursor = reactive({ position: 0, column: 0, press })
  return cursor
}
