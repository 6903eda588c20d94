// Compiles formulas to expressions over a table's columns. The user's text is never run as code.
import {
  childrenOf,
  constant,
  type Expression,
  type Input,
  literal,
  type TextExpression
} from '../features/expression'
import { indexOfName } from '../named'
import { quoted, quotedList } from '../phrases'
import { levelKey } from '../table/level-column'
import type { Formula } from '../table/table'
import { FormulaError, type Span } from './formula-error'
import { formulaFunctions, formulaOperators } from './functions'
import { nearestName } from './nearest-name'
import { MAX_DEPTH, parseFormula, type Syntax, tooDeepError } from './parse'
import { numberTerm, type Term, textTerm } from './terms'
import { stripped } from './texts'

/** A compiled formula, or a compiled part of one. */
export interface CompiledFormula {
  term: Term
  /** The columns that it reads, directly or through other formulas. */
  inputs: string[]
  /** The depth of its tree, after inlining the formulas that it uses. */
  depth: number
}

/** A formula error, with the formula that it is in. A condition for rows is a formula without a name. */
export class NamedFormulaError extends FormulaError {
  constructor(
    readonly formula: Formula,
    readonly innerError: FormulaError
  ) {
    const excerpt = formula.text.slice(innerError.span.from, innerError.span.to)
    const location = excerpt ? `, at ${quoted(excerpt)}` : ''
    const subject = formula.name === '' ? 'the condition' : `the formula for ${quoted(formula.name)}`
    super(`In ${subject}${location}: ${innerError.message}`, innerError.span)
  }
}

/** The maximum number of nodes in an expression after other formulas are inlined, as they are in SQL. */
const MAX_NODES = 5000
const MAX_LISTED_COLUMNS = 8

const nodeCounts = new WeakMap<Expression | TextExpression, number>()

function countNodes(node: Expression | TextExpression): number {
  const count = nodeCounts.get(node) ?? childrenOf(node).reduce((sum, child) => sum + countNodes(child), 1)
  nodeCounts.set(node, count)
  return count
}

const fixed = (term: Term): CompiledFormula => ({ term, inputs: [], depth: 0 })

function columnTerm(source: Input): Term {
  if (source.type === 'category' || source.type === 'text') return textTerm({ op: 'cell', source })
  return { type: source.type, expression: { op: 'value', source } }
}

/** Trims a formula's result if it is a text, because it becomes a category's level. */
function asResult(compiled: CompiledFormula): CompiledFormula {
  const { term } = compiled
  return term.type === 'text' ? { ...compiled, term: textTerm(stripped(term.expression)) } : compiled
}

class Compiler {
  private readonly compiled = new Map<string, CompiledFormula>()
  /** The stack of formulas that are being compiled, used to detect cycles. */
  private readonly inProgress: string[] = []
  private readonly allNames: string[]

  constructor(
    private readonly formulas: Map<string, Formula>,
    private readonly columns: Map<string, Input>
  ) {
    this.allNames = [...columns.keys(), ...formulas.keys()]
  }

  compileFormula(formula: Formula): CompiledFormula {
    const cached = this.compiled.get(formula.name)
    if (cached) return cached
    this.inProgress.push(formula.name)
    try {
      const tree = parseFormula(formula.text)
      const result = this.compileTree(tree)
      if (result.inputs.length === 0)
        throw new FormulaError('A formula needs at least one column, in brackets, as in [income].', tree)
      this.compiled.set(formula.name, result)
      return result
    } catch (error) {
      // An error from a nested formula already has that formula's name.
      if (error instanceof FormulaError && !(error instanceof NamedFormulaError))
        throw new NamedFormulaError(formula, error)
      throw error
    } finally {
      this.inProgress.pop()
    }
  }

  compileTree(tree: Syntax): CompiledFormula {
    return asResult(this.compileNode(tree, 0))
  }

  private compileNode(node: Syntax, nesting: number): CompiledFormula {
    if (nesting > MAX_DEPTH) throw tooDeepError(node)
    switch (node.kind) {
      case 'number':
        return fixed(numberTerm(constant(node.value)))
      case 'text':
        return fixed(textTerm(literal(node.value)))
      case 'column':
        return this.compileName(node.name, node)
      case 'call':
        return this.compileCall(node, nesting)
    }
  }

  /** Resolves a name as a column or another formula, or otherwise as TRUE or FALSE. */
  private compileName(writtenName: string, span: Span): CompiledFormula {
    const name = resolveName(writtenName, this.allNames)
    if (name !== null) return this.compileReference(name, span)
    if (/^true$/i.test(writtenName)) return fixed(numberTerm(constant(1)))
    if (/^false$/i.test(writtenName)) return fixed(numberTerm(constant(0)))
    const otherNames = this.allNames.filter((other) => other !== this.inProgress.at(-1))
    const suggestion = nearestName(writtenName, otherNames)
    const advice =
      suggestion === null
        ? `The columns are ${quotedList([...this.columns.keys()], MAX_LISTED_COLUMNS)}.`
        : `Did you mean ${quoted(suggestion)}?`
    throw new FormulaError(`There is no column named ${quoted(writtenName)}. ${advice}`, span)
  }

  private compileReference(name: string, span: Span): CompiledFormula {
    const source = this.columns.get(name)
    if (source) return { term: columnTerm(source), inputs: [name], depth: 0 }
    if (this.inProgress.includes(name))
      throw new FormulaError(`${quoted(name)} cannot be computed from itself.`, span)
    if (this.inProgress.length > MAX_DEPTH) throw tooDeepError(span)
    const { term, inputs, depth } = this.compileFormula(this.formulas.get(name) as Formula)
    return { term, inputs: [name, ...inputs], depth }
  }

  private compileCall(node: Extract<Syntax, { kind: 'call' }>, nesting: number): CompiledFormula {
    const name = node.name.toUpperCase()
    const operation = Object.hasOwn(formulaFunctions, name) ? formulaFunctions[name] : formulaOperators[name]
    if (!operation) {
      const functionNames = Object.keys(formulaFunctions).join(', ')
      throw new FormulaError(
        `There is no function ${name}. The functions are ${functionNames}.`,
        node.nameSpan
      )
    }
    const [minArguments, maxArguments] = operation.argumentCount
    if (node.arguments.length < minArguments || node.arguments.length > maxArguments)
      throw new FormulaError(`${name} is written ${name}(${formulaFunctions[name].usage}).`, node)

    const parts = node.arguments.map((argument) => this.compileNode(argument, nesting + 1))
    const args = node.arguments.map(({ from, to }, index) => ({ ...parts[index].term, from, to }))
    const term = operation.compile(...args)
    const depth = 1 + Math.max(0, ...parts.map((part) => part.depth))
    if (depth > MAX_DEPTH) throw tooDeepError(node)
    if (countNodes(term.expression) > MAX_NODES)
      throw new FormulaError(
        'This is too long once the formulas that it uses are written out. Make it simpler.',
        node
      )
    return { term, inputs: [...new Set(parts.flatMap(({ inputs }) => inputs))], depth }
  }
}

/**
 * Finds the column that a name in a formula means. Without an exact match it ignores case, padding and the @ of a
 * spreadsheet's table, provided that only one column then matches.
 */
export function resolveName(writtenName: string, names: string[]): string | null {
  if (indexOfName(names, writtenName) >= 0) return writtenName
  const key = levelKey(writtenName.replace(/^@/, ''))
  const matches = names.filter((name) => levelKey(name) === key)
  return matches.length === 1 ? matches[0] : null
}

const byName = <Item extends { name: string }>(items: Item[]): Map<string, Item> =>
  new Map(items.map((item) => [item.name, item]))

/** The formulas may use each other, in any order. None may have the name of one of the `columns`. */
export function compileFormulas(formulas: Formula[], columns: Input[]): Map<string, CompiledFormula> {
  const compiler = new Compiler(byName(formulas), byName(columns))
  return new Map(formulas.map((formula) => [formula.name, compiler.compileFormula(formula)]))
}

/** Compiles a tree that is not a column's formula, such as a condition for rows. It need not read any column. */
export function compileTree(tree: Syntax, columns: Input[]): CompiledFormula {
  return new Compiler(new Map(), byName(columns)).compileTree(tree)
}
