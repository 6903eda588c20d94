// From formulas to expressions over a table's own columns. No text of the user's is ever run as code.
import { constant, type Expression, type Input } from '../features/expression'
import { placeOf } from '../named'
import { quoted, quotedList } from '../phrases'
import { levelKey } from '../table/level-column'
import type { Formula } from '../table/table'
import { formulaFunctions, formulaOperators } from './functions'
import { nearestName } from './nearest-name'
import { DEEPEST_FORMULA, parseFormula, type Syntax, tooDeep } from './parse'
import { FormulaError } from './formula-error'
import { levelsTerm, number, type Term, textTerm } from './terms'

export interface Compiled {
  term: Term
  /** Every column that it rests on, through other formulas too. */
  inputs: string[]
  depth: number
}

/** A slip, and the formula that it is in. */
export class NamedFormulaError extends FormulaError {
  constructor(
    readonly formula: Formula,
    readonly slip: FormulaError
  ) {
    const place =
      slip.span.to > slip.span.from ? `, at ${quoted(formula.text.slice(slip.span.from, slip.span.to))}` : ''
    super(`In the formula for ${quoted(formula.name)}${place}: ${slip.message}`, slip.span)
  }
}

/** Of a formula's expression with all that it uses written out, as SQL has it. */
const MOST_NODES = 5000

const sizes = new WeakMap<Expression, number>()

function sizeOf(node: Expression): number {
  const size =
    sizes.get(node) ??
    ('operands' in node ? node.operands.reduce((sum, operand) => sum + sizeOf(operand), 1) : 1)
  sizes.set(node, size)
  return size
}

function checkSize(term: Term, at: Syntax): void {
  if (sizeOf(term.type === 'text' ? term.numbered(() => 0, []) : term.expression) > MOST_NODES)
    throw new FormulaError(
      'This is too long once the formulas that it uses are written out. Make it simpler.',
      at
    )
}

class Compiler {
  private readonly done = new Map<string, Compiled>()
  private readonly begun: string[] = []
  private readonly names: string[]

  constructor(
    private readonly formulas: Map<string, Formula>,
    private readonly columns: Map<string, Input>
  ) {
    this.names = [...columns.keys(), ...formulas.keys()]
  }

  formula(formula: Formula): Compiled {
    const known = this.done.get(formula.name)
    if (known) return known
    this.begun.push(formula.name)
    try {
      const tree = parseFormula(formula.text)
      const compiled = this.part(tree, 0)
      if (compiled.inputs.length === 0)
        throw new FormulaError('A formula needs at least one column, in brackets, as in [income].', tree)
      if (compiled.term.type === 'text' && !compiled.term.texts)
        throw new FormulaError(
          'This is only a column of text again. Compare it with something, as in [plan] = "monthly".',
          tree
        )
      this.done.set(formula.name, compiled)
      return compiled
    } catch (error) {
      throw error instanceof FormulaError && !(error instanceof NamedFormulaError)
        ? new NamedFormulaError(formula, error)
        : error
    } finally {
      this.begun.pop()
    }
  }

  private part(node: Syntax, above: number): Compiled {
    if (above > DEEPEST_FORMULA) throw tooDeep(node)
    const leaf = (term: Term): Compiled => ({ term, inputs: [], depth: 0 })
    if (node.kind === 'number') return leaf(number(constant(node.value)))
    if (node.kind === 'text') return leaf(textTerm(node.value))
    if (node.kind === 'column') {
      const name = resolveName(node.name, this.names)
      if (name !== null) return this.column(name, node)
      if (/^(true|false)$/i.test(node.name)) return leaf(number(constant(Number(/^t/i.test(node.name)))))
      const near = nearestName(
        node.name,
        this.names.filter((other) => other !== this.begun.at(-1))
      )
      const advice =
        near === null
          ? `The columns are ${quotedList([...this.columns.keys()], 8)}.`
          : `Did you mean ${quoted(near)}?`
      throw new FormulaError(`There is no column named ${quoted(node.name)}. ${advice}`, node)
    }
    const name = node.name.toUpperCase()
    const operation = Object.hasOwn(formulaFunctions, name) ? formulaFunctions[name] : formulaOperators[name]
    if (!operation) {
      const all = Object.keys(formulaFunctions)
      throw new FormulaError(
        `There is no function ${name}. The functions are ${all.join(', ')}.`,
        node.nameSpan
      )
    }
    const [least, most] = operation.takes
    if (node.arguments.length < least || node.arguments.length > most)
      throw new FormulaError(`${name} is written ${name}(${formulaFunctions[name].usage}).`, node)
    const parts = node.arguments.map((given) => this.part(given, above + 1))
    const term = operation.of(
      ...parts.map((part, at) => ({ ...part.term, from: node.arguments[at].from, to: node.arguments[at].to }))
    )
    const depth = 1 + Math.max(...parts.map((part) => part.depth))
    if (depth > DEEPEST_FORMULA) throw tooDeep(node)
    checkSize(term, node)
    return { term, inputs: [...new Set(parts.flatMap(({ inputs }) => inputs))], depth }
  }

  private column(name: string, at: Syntax): Compiled {
    const source = this.columns.get(name)
    if (source) {
      const term: Term =
        source.type === 'category' || source.type === 'text'
          ? levelsTerm({ levels: [], pooled: [], ...source, type: 'category' })
          : { type: source.type, expression: { op: 'value', source } }
      return { term, inputs: [name], depth: 0 }
    }
    if (this.begun.includes(name))
      throw new FormulaError(`${quoted(name)} cannot be computed from itself.`, at)
    if (this.begun.length > DEEPEST_FORMULA) throw tooDeep(at)
    const { term, inputs, depth } = this.formula(this.formulas.get(name) as Formula)
    return { term, inputs: [name, ...inputs], depth }
  }
}

/** The column that a formula means: as it is written or, if that leaves one, whatever its case and padding, or with a spreadsheet table's @. */
export function resolveName(written: string, names: string[]): string | null {
  if (placeOf(names, written) >= 0) return written
  const key = levelKey(written.replace(/^@/, ''))
  const alike = names.filter((name) => levelKey(name) === key)
  return alike.length === 1 ? alike[0] : null
}

/** The formulas may use each other, in any order, and none may have the name of one of the `columns`. */
export function compileFormulas(formulas: Formula[], columns: Input[]): Map<string, Compiled> {
  const byName = <Named extends { name: string }>(all: Named[]): Map<string, Named> =>
    new Map(all.map((one) => [one.name, one]))
  const compiler = new Compiler(byName(formulas), byName(columns))
  return new Map(formulas.map((formula) => [formula.name, compiler.formula(formula)]))
}
