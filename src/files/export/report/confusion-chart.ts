// Paints a confusion matrix as SVG.
import type { Evaluation } from '#core/evaluate/evaluation'
import { formatCount } from '#core/phrases'
import { shortenedApart } from '#core/short-names'
import { mix } from '#presentation/colours'
import { figure, markup, type Markup } from './html'
import { LETTER_WIDTH, roundPixel, svg, textWidth } from './plot'
import { BLUE, MUTED, ORANGE } from './style'

const EMPTY_CELL = '#f8f9fa'
const MAX_NAME_LENGTH = 20
const MAX_CELL_WIDTH = 120
const MIN_CELL_HEIGHT = 22
/** The total height of the rows. It is exceeded if a row would be shorter than MIN_CELL_HEIGHT. */
const GRID_HEIGHT = 220
const MAX_FONT_SIZE = 14
/** The width of a digit, as a share of the font's size. */
const DIGIT_WIDTH = 0.62
/** With more classes than this, empty cells are blank instead of showing 0. */
const MAX_CLASSES_WITH_ZEROS = 5

/**
 * A cell is blue where the prediction is right and orange where it is wrong, and deeper for a larger share of the
 * class.
 */
function cellColour(count: number, classRowCount: number, isRight: boolean): string {
  if (count === 0) return EMPTY_CELL
  return mix(EMPTY_CELL, isRight ? BLUE : ORANGE, 0.1 + (0.4 * count) / classRowCount)
}

/** Draws the confusion matrix. `testedRows` describes the counted rows, such as "114 held-out rows". */
export function confusionFigure(
  { classes, confusion }: Evaluation,
  testedRows: string,
  width: number
): Markup {
  const names = shortenedApart(
    classes.map(({ name }) => name),
    MAX_NAME_LENGTH
  )
  const left = 26 + textWidth(names)
  const cellWidth = Math.min(MAX_CELL_WIDTH, (width - left) / classes.length)
  const cellHeight = Math.min(cellWidth, Math.max(MIN_CELL_HEIGHT, GRID_HEIGHT / classes.length))
  const maxDigits = formatCount(Math.max(...confusion.flat())).length
  const fontSize = Math.min(MAX_FONT_SIZE, Math.floor(cellWidth / (DIGIT_WIDTH * maxDigits + 0.4)))

  const cells = confusion.map((counts, actual) =>
    counts.map((count, predicted) => {
      const x = roundPixel(predicted * cellWidth)
      const y = roundPixel(actual * cellHeight)
      const fill = cellColour(count, classes[actual].rows, actual === predicted)
      const box = markup`<rect x="${x}" y="${y}" width="${roundPixel(cellWidth - 1)}" height="${roundPixel(cellHeight - 1)}" fill="${fill}"/>`
      if (count === 0 && classes.length > MAX_CLASSES_WITH_ZEROS) return box
      const textX = roundPixel(x + cellWidth / 2)
      const textY = roundPixel(y + cellHeight / 2 + fontSize / 3)
      return [
        box,
        markup`<text x="${textX}" y="${textY}" font-size="${fontSize}">${formatCount(count)}</text>`
      ]
    })
  )

  // Names that would not fit over their columns are slanted.
  const isSlanted = names.some((name) => name.length * LETTER_WIDTH > cellWidth)
  const top = isSlanted ? left * 0.75 + 14 : 38
  const labels = names.map((name, index) => {
    const rowMiddle = roundPixel((index + 0.5) * cellHeight + 4)
    const columnMiddle = roundPixel((index + 0.5) * cellWidth)
    const columnLabel = isSlanted
      ? markup`<text transform="translate(${columnMiddle} -7) rotate(-60)" text-anchor="start">${name}</text>`
      : markup`<text transform="translate(${columnMiddle} -7)">${name}</text>`
    return [markup`<text x="-6" y="${rowMiddle}" text-anchor="end">${name}</text>`, columnLabel]
  })

  const gridWidth = cellWidth * classes.length
  const gridHeight = cellHeight * classes.length
  const body = markup`<g transform="translate(${left} ${top})" text-anchor="middle">${cells}<g fill="${MUTED}">${labels}</g>
<text x="${roundPixel(gridWidth / 2)}" y="${12 - top}">Predicted</text>
<text transform="translate(${11 - left} ${roundPixel(gridHeight / 2)}) rotate(-90)">Actual</text></g>`
  return figure(
    'Where it is right and wrong',
    svg('Confusion matrix', width + (isSlanted ? 40 : 0), Math.ceil(top + gridHeight + 4), body),
    `Counts of ${testedRows}. The right predictions lie on the diagonal.`
  )
}
