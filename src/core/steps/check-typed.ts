// Checks a step at the moment that it is typed. See formulas/check-typed.ts for why a stored step is not checked again.
import { absentLevels, checkTypedFormula, describeAbsentLevel } from '../formulas/check-typed'
import { NamedFormulaError } from '../formulas/compile'
import { computeTree } from '../formulas/compute'
import { FormulaError } from '../formulas/formula-error'
import { parseFormula } from '../formulas/parse'
import { noMemo } from '../memo'
import { groupByColumn } from '../table/group-rows'
import type { Formula, Table } from '../table/table'
import { headOf } from '../table/take-rows'
import { type Step, summaryOf } from './step'

function withName(formula: Formula, check: () => void): void {
  try {
    check()
  } catch (error) {
    throw error instanceof FormulaError ? new NamedFormulaError(formula, error) : error
  }
}

/** Runs `checkTypedFormula`, and also refuses a formula that is constant because it tests for an absent level. */
export function checkTypedColumn(table: Table, formula: Formula): void {
  withName(formula, () => {
    checkTypedFormula(formula.text, table)
    const [absent] = absentLevels(formula.text, table)
    if (!absent) return
    const { column } = computeTree(table, parseFormula(formula.text), noMemo)
    if (groupByColumn(column).firstRows.length === 1)
      throw new FormulaError(
        `${describeAbsentLevel(absent)} So every row would get the same value.`,
        absent.span
      )
  })
}

/** `tables` are those that a join can name. Unlike a step's own errors, these point at a place in the formula. */
export function checkTypedStep(table: Table, step: Step, tables: ReadonlyMap<string, Table>): void {
  if (step.kind === 'formula' || step.kind === 'where') {
    const formula = step.kind === 'formula' ? step : { name: '', text: step.condition }
    withName(formula, () => computeTree(headOf(table, 0), parseFormula(formula.text), noMemo))
    if (step.kind === 'formula') checkTypedColumn(table, formula)
    else withName(formula, () => checkTypedFormula(formula.text, table))
    return
  }
  const measured = step.kind === 'join' ? tables.get(step.table) : table
  const { measures = [], period } = summaryOf(step) ?? {}
  for (const measure of [...measures, ...(period?.outcomes ?? [])])
    if (measured) withName(measure, () => checkTypedFormula(measure.text, measured))
}
