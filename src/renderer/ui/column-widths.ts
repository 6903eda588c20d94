// Sizes a table's columns by what they hold. All lengths are in pixels.
import { sumOf } from '#core/numeric/statistics'
import type { TableColumn } from './virtual-table'

const MIN_WIDTH = 60
/** A heading gets room up to this width, and is shortened beyond it. */
const LABEL_WIDTH = { max: 220, perCharacter: 7.2, padding: 34 }
/** Longer texts are cut at this width, unless the table has room to spare. Numbers are never cut. */
const MAX_TEXT_WIDTH = 280
/** A column of names may be squeezed to this width, if that lets the whole table fit. */
const MIN_NAME_WIDTH = 150
/** The padding on each side of a cell's text. */
export const CELL_PADDING = 10
/** A measured text gets this much more room, in case the page draws it a little wider. */
const SLACK = 3
/** Only this many characters of a text are measured. */
const MEASURED_LENGTH = 160
/** Tables draw all digits and signs at one width, which a canvas does not. They are measured as this letter. */
const WIDEST_DIGIT = 'K'

let context: OffscreenCanvasRenderingContext2D | null = null

/** Measures the room that a cell needs to show this text whole. */
export function cellWidth(text: string): number {
  if (!context) {
    context = new OffscreenCanvas(1, 1).getContext('2d')
    if (context) context.font = getComputedStyle(document.body).font
  }
  const tabular = text.slice(0, MEASURED_LENGTH).replace(/[\d+−-]/g, WIDEST_DIGIT)
  return Math.ceil((context?.measureText(tabular).width ?? 0) + 2 * CELL_PADDING + SLACK)
}

/**
 * Returns each column's width. `contentWidths` has the room that each column's cells need, by its label. If the
 * columns leave some of the `available` width, it is shared among those whose text or heading was cut.
 */
export function fitColumns(
  columns: TableColumn[],
  contentWidths: ReadonlyMap<string, number>,
  available: number
): number[] {
  const needs = columns.map(({ label, extraWidth = 0 }) => ({
    heading: label.length * LABEL_WIDTH.perCharacter + LABEL_WIDTH.padding,
    content: (contentWidths.get(label) ?? 0) + extraWidth
  }))
  const widthsWithin = (maxNameWidth: number): number[] =>
    columns.map(({ numeric, holdsNames, minWidth = MIN_WIDTH }, column) => {
      const { heading, content } = needs[column]
      const maxTextWidth = holdsNames ? maxNameWidth : MAX_TEXT_WIDTH
      const headingWidth = Math.min(heading, LABEL_WIDTH.max, maxTextWidth)
      return Math.max(minWidth, headingWidth, numeric ? content : Math.min(content, maxTextWidth))
    })
  const squeezed = widthsWithin(MIN_NAME_WIDTH)
  const widths = sumOf(squeezed) <= available ? squeezed : widthsWithin(MAX_TEXT_WIDTH)

  const shortfalls = needs.map(({ heading, content }, column) =>
    Math.max(0, Math.max(heading, content) - widths[column])
  )
  const spare = Math.max(0, available - sumOf(widths))
  const share = Math.min(1, spare / (sumOf(shortfalls) || 1))
  return widths.map((width, column) => Math.floor(width + share * shortfalls[column]))
}
