// Builds the SQL that prepares the table's columns, by translating the expressions of core/features/expression.ts. A
// one-hot block is kept as a single column, which holds the offset of its 1.
import type { Expression, ValueInput } from '#core/features/expression'
import {
  type Block,
  blocksOf,
  type Feature,
  type Preparation,
  sourceColumns
} from '#core/features/preparation'
import { knownLevels, type ValueSource } from '#core/features/source-column'
import type { ValueFeature } from '#core/features/value-feature'
import { allowedRange } from '#core/predict/clip-extreme-values'
import { formulaInliner } from '#core/formulas/compute'
import { among } from '#core/named'
import { missingNumbers } from '../layout'
import type { Dialect, Layer, NamedColumn } from './dialect'
import { clipped } from './guards'
import { lookUpLevel } from './levels'
import { type Cells, printExpression } from './print-expression'
import { casedLettersIn, readText } from './texts'
import { readValue } from './values'

/** Names the column of the last layer that holds a block. */
export function preparedColumn(blockIndex: number): string {
  return `prepared.x${blockIndex}`
}

/** A value under this share of a feature's smallest decile, or of 1, counts as 0. Its square could underflow. */
const NEGLIGIBLE_SHARE = 1e-100

function clipFeature(sql: Dialect, feature: ValueFeature, value: string): string {
  const smallest = Math.min(1, ...feature.deciles.map(Math.abs).filter((size) => size > 0))
  return clipped(sql, value, allowedRange(feature), NEGLIGIBLE_SHARE * smallest)
}

/**
 * Returns up to four layers. `cells` reads each cell that formulas use. `inputs` reads or computes each feature's
 * value, and `clipped` limits it. `prepared` has one column for each block.
 */
export function preparedLayers(sql: Dialect, preparation: Preparation): Layer[] {
  const inlineFormulas = formulaInliner(preparation)
  const sources = new Map(sourceColumns(preparation).map((source) => [source.name, source]))
  const cells = new SharedValues('cells')
  const inputs = new SharedValues('inputs')
  const clippedInputs = new SharedValues('clipped')
  const readCell = ({ name }: ValueInput): string => readValueOrNull(sql, sources.get(name) as ValueSource)

  const sharedCells: Cells = {
    value: (source) => cells.share(readCell(source)),
    text: (source) => cells.share(readText(sql, source)),
    letters: casedLettersIn(comparedTexts(preparation)),
    areClipped: false
  }

  function printFormula(expression: Expression): string {
    return inputs.share(printExpression(sql, inlineFormulas(expression), sharedCells))
  }

  function printBlock(feature: Feature, { expression, oneHot }: Block): string {
    const isComputed = !sources.has(feature.name)
    if (isComputed && feature.type === 'category') return clippedInputs.share(printFormula(expression))
    // The offset of a level is printed as a plain integer.
    if (oneHot && expression.op === 'level') return lookUpLevel(sql, expression, String)
    const value = (source: ValueInput): string => {
      const input = isComputed ? printFormula({ op: 'value', source }) : inputs.share(readCell(source))
      return clippedInputs.share(clipFeature(sql, feature as ValueFeature, input))
    }
    return printExpression(sql, expression, { ...sharedCells, value, areClipped: true })
  }

  const values = preparation.features.flatMap((feature) =>
    blocksOf(feature).map((block) => shiftAndScale(sql, printBlock(feature, block), block))
  )
  const columns = values.map((value, index): NamedColumn => [`x${index}`, value])
  return [...cells.layers(), ...inputs.layers(), ...clippedInputs.layers(), { alias: 'prepared', columns }]
}

/**
 * Lists what a computed text can be compared with: the formulas' own texts, and the levels of the columns they involve.
 */
function comparedTexts({ formulas = [], features, inputs = [] }: Preparation): string[] {
  const involved = [...among(features, formulas), ...inputs]
  const levels = involved.flatMap((source) => (source.type === 'category' ? knownLevels(source) : []))
  return [...formulas.map(({ text }) => text), ...levels]
}

/** Collects a layer with a column for each distinct expression, so that the next layer does not repeat it. */
class SharedValues {
  private readonly columnNames = new Map<string, string>()

  constructor(private readonly alias: string) {}

  /** Returns the name by which the next layer can read the expression's value. */
  share(expression: string): string {
    if (!this.columnNames.has(expression)) this.columnNames.set(expression, `v${this.columnNames.size}`)
    return `${this.alias}.${this.columnNames.get(expression)}`
  }

  /** Returns the one layer, or none if nothing was shared. */
  layers(): Layer[] {
    const columns = Array.from(this.columnNames, ([expression, name]): NamedColumn => [name, expression])
    return columns.length > 0 ? [{ alias: this.alias, columns }] : []
  }
}

function shiftAndScale(sql: Dialect, value: string, { shift, scale }: Block): string {
  return shift === 0 && scale === 1 ? value : `(${value} - ${sql.number(shift)}) / ${sql.number(scale)}`
}

/** Reads a cell. A number that marked a missing value in training, such as −999, becomes NULL. */
function readValueOrNull(sql: Dialect, source: ValueSource): string {
  let value = readValue(sql, source)
  for (const marker of missingNumbers(source)) value = `nullif(${value}, ${sql.number(marker)})`
  return value
}
