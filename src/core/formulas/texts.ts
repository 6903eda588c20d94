// Builds text expressions. Wherever it can, it turns a question about a text into a lookup of a column's levels, which
// is faster, and which ONNX can hold.
import { constant, type Expression, literal, type TextExpression } from '../features/expression'
import { knownLevels } from '../features/source-column'
import { type TextEdit, textEdits, type TextMeasure, textMeasures } from '../features/text-operators'
import { levelKey } from '../table/level-column'

/** The number for each text. The key null stands for a missing value. */
type NumberByText = Map<string | null, number>

function fixedTexts(nodes: TextExpression[]): string[] | null {
  const texts = nodes.flatMap((node) => (node.op === 'literal' ? [node.text] : []))
  return texts.length === nodes.length ? texts : null
}

/** Makes an edit's node. If all its operands are fixed, so is the result. */
export function edit(name: TextEdit, texts: TextExpression[], numbers: Expression[] = []): TextExpression {
  const fixed = fixedTexts(texts)
  const values = numbers.flatMap((node) => (node.op === 'constant' ? [node.value] : []))
  if (fixed && values.length === numbers.length) return literal(textEdits[name](fixed, values))
  return { op: 'edit', name, texts, numbers }
}

export function measure(name: TextMeasure, ...texts: TextExpression[]): Expression {
  const fixed = fixedTexts(texts)
  return fixed ? constant(textMeasures[name](fixed[0], fixed[1])) : { op: 'measure', name, texts }
}

/** Removes the padding at both ends of a text. A column's cells have none. */
export function stripped(node: TextExpression): TextExpression {
  if (node.op === 'chooseText') return { ...node, texts: [stripped(node.texts[0]), stripped(node.texts[1])] }
  const isStripped = node.op === 'cell' || (node.op === 'edit' && node.name === 'strip')
  return isStripped ? node : edit('strip', [node])
}

/** Lists the texts that an expression can give, without the missing one. Returns null if a column decides them. */
export function literalsOf(node: TextExpression): string[] | null {
  if (node.op === 'literal') return node.text.trim() === '' ? [] : [node.text.trim()]
  if (node.op !== 'chooseText') return null
  const [ifTrue, ifFalse] = node.texts.map(literalsOf)
  return ifTrue && ifFalse && [...new Set([...ifTrue, ...ifFalse])]
}

/** Applies `toNumber` to both branches of a choice. A missing condition gives a missing text. */
function inEachBranch(
  { condition, texts }: Extract<TextExpression, { op: 'chooseText' }>,
  toNumber: (branch: TextExpression) => Expression,
  numberForMissing: number
): Expression {
  const chosen: Expression = { op: 'choose', operands: [condition, toNumber(texts[0]), toNumber(texts[1])] }
  return Number.isNaN(numberForMissing)
    ? chosen
    : { op: 'fillMissing', operands: [chosen], value: numberForMissing }
}

/** Builds the number that `values` has for each row's text, or else `otherwise`. */
export function lookUp(node: TextExpression, values: NumberByText, otherwise: number): Expression {
  if (node.op === 'literal') return constant(values.get(node.text.trim() || null) ?? otherwise)
  if (node.op === 'chooseText')
    return inEachBranch(node, (branch) => lookUp(branch, values, otherwise), values.get(null) ?? otherwise)
  if (node.op === 'cell' && node.source.type === 'category')
    return { op: 'level', source: node.source, values, otherwise }
  return { op: 'lookUp', texts: [stripped(node)], values, otherwise }
}

export function isMissingText(node: TextExpression): Expression {
  const values: NumberByText = new Map([[null, 1]])
  if (node.op !== 'cell') return lookUp(node, values, 0)
  return {
    op: 'level',
    source: { levels: [], pooled: [], ...node.source, type: 'category' },
    values,
    otherwise: 0
  }
}

/** Builds the test of whether two texts are equal, apart from their case and their spaces. */
export function areSameTexts(left: TextExpression, right: TextExpression): Expression {
  if (left.op === 'literal' && right.op !== 'literal') return areSameTexts(right, left)
  if (right.op === 'literal' && left.op === 'chooseText')
    return inEachBranch(left, (branch) => areSameTexts(branch, right), 0)
  if (right.op === 'literal' && left.op === 'cell' && left.source.type === 'category') {
    const key = levelKey(right.text)
    const spellings = knownLevels(left.source).filter((level) => levelKey(level) === key)
    const values: NumberByText = new Map([...spellings, right.text.trim()].map((level) => [level, 1]))
    return lookUp(left, values.set(null, 0), 0)
  }
  const simplified = (node: TextExpression): TextExpression =>
    edit('lower', [edit('collapse', [stripped(node)])])
  return measure('identical', simplified(left), simplified(right))
}
