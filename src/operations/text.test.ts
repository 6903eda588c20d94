import { describe, expect, test } from 'vitest'
import { explain } from '#core/explain/explain'
import { strongestWords } from '#core/explain/words'
import { encodeRows } from '#core/features/encode'
import { fitPreparation } from '#core/features/preparation'
import { termNames, textsAmong } from '#core/features/text-feature'
import type { Transform } from '#core/features/transform'
import { wordsIn } from '#core/features/words'
import { wholeRow } from '#core/numeric/matrix'
import { evaluateModel, fit, sampleTable, tableOf } from '#core/pipeline/testing/tables'
import { isProse } from '#core/settings/text-defaults'
import { allRows, type Column } from '#core/table/table'
import { unattended } from '#core/work'
import { modelAsOnnx } from '#files/export/onnx/onnx'
import { modelAsSql } from '#files/export/sql/sql'
import { decodeModelFile, encodeModelFile } from '#files/model-file/model-file'
import { upgradePreparation } from '#files/model-file/version-3-features'
import { completeSettings } from './complete-settings'
import { composeReport } from './export/report'
import { scoreTypedRow } from './predict/typed-row'

const as = (column: string, ...kinds: string[]) => kinds.map((kind) => ({ column, kind }) as Transform)
const read = sampleTable('support-messages')
const table = {
  ...read,
  columns: read.columns.map((column) =>
    column.name === 'message' ? ({ ...column, type: 'text' } as Column) : column
  )
}

test.each([
  ['I CAN’T pay £20!', ['i', "can't", 'pay', '£', '20', '!']],
  ['Cafe\u0301 ＡＢＣ, Straße', ['café', 'abc', 'straße']],
  ['Где моя карта', ['где', 'моя', 'карта']],
  ['मेरा कार्ड', ['मेरा', 'कार्ड']],
  ['我的银行密码👍', ['我的', '银行', '密码', '👍']],
  ['ภาษาไทย ok', ['ภาษา', 'ไทย', 'ok']],
  ['น้ำดื่มทำงาน', ['น้ำ', 'ดื่ม', 'ทำงาน']],
  ['5★ ♔', ['5', '★', '♔']],
  [' … ', []]
])('the words of “%s”', (text, words) => expect(wordsIn(text)).toEqual(words))

test('a text is sublinear TF-IDF at unit length, learnt from the training rows alone', () => {
  const texts = tableOf({ n: [1, 2, 3, 4, 5], text: ['b a a', 'a c', null, 'c z a', 'z'] })
  const prepared = (...kinds: string[]) => {
    const preparation = fitPreparation(texts, allRows(3), {
      features: ['text', 'n'],
      scale: 'none',
      transforms: as('text', ...kinds)
    })
    const matrix = encodeRows(preparation, texts, allRows(5))
    return {
      names: termNames(textsAmong(preparation.features)[0].feature),
      rows: [0, 1, 2, 3, 4].map((row) => [...wholeRow(matrix, row)])
    }
  }
  const rare = 1 + Math.log(4 / 2)
  const common = 1 + Math.log(4 / 3)
  const unit = (...values: number[]) =>
    values.map((value) => expect.closeTo(value / Math.hypot(...values), 6))
  expect(prepared('words')).toEqual({
    names: ['b', 'a', 'c'],
    rows: [
      [1, ...unit(rare, (1 + Math.LN2) * common, 0)],
      [2, ...unit(0, common, rare)],
      [3, 0, 0, 0],
      [4, ...unit(0, common, rare)],
      [5, 0, 0, 0]
    ]
  })
  expect(prepared('pairs').names).toEqual(['b a', 'a a', 'a c'])
  expect(prepared('letters').names.slice(0, 3)).toEqual(['b…', '…b', 'b'])
  expect(() => prepared('words', 'levels')).toThrow(/free text, so it cannot have the transform “levels”/)
})

describe('weighting by odds', () => {
  const texts = tableOf({
    text: ['good a', 'good a', 'bad a', 'bad a'],
    y: ['yes', 'yes', 'no', 'no'],
    n: [1, 2, 3, 4]
  })
  const withOdds = { features: ['text'], transforms: as('text', 'words', 'odds') }

  test('raises a term that favours a class, and survives the model file', async () => {
    const model = await fit(texts, 'y', withOdds)
    const saved = decodeModelFile(encodeModelFile({ name: '', notes: '', model }), 'odds').model
    // With four prior rows, “good” has the odds (2 + 2) : (0 + 2).
    const good = (1 + Math.log(5 / 3)) * (1 + Math.LN2)
    for (const { preparation } of [model, saved]) {
      const cells = [...wholeRow(encodeRows(preparation, texts, allRows(1)), 0)].sort()
      expect(cells).toEqual([0, 1, good].map((value) => expect.closeTo(value / Math.hypot(1, good), 6)))
    }
  })

  test('needs two classes, and words to weight', async () => {
    await expect(fit(texts, 'n', { ...withOdds, task: 'regress' })).rejects.toThrow(
      /only if the target has two classes/
    )
    await expect(fit(texts, 'y', { ...withOdds, transforms: as('text', 'odds') })).rejects.toThrow(
      /needs the transform “words”/
    )
  })
})

test.each([
  [true, 'Where is my new card?|The payment did not go through|How do I top up'],
  [true, 'Meine Karte ist noch nicht da|Wie ändere ich die Adresse'],
  [true, '我的银行卡还没有到，请问什么时候可以收到|我想修改我的密码但是没有收到短信'],
  [true, 'DRIVER STATES THAT THE BRAKES FAILED WHILE HE WAS TURNING LEFT AT LOW SPEED'],
  [false, 'Braund, Mr. Owen Harris|Cumings, Mrs. John Bradley (Florence Briggs Thayer)'],
  [false, 'maria de souza|jan van dijk|li wei'],
  [false, '12 High Street, Little Rock, AR 72201|flat 4b, 7 rue de la paix, 75002 paris'],
  [false, 'https://example.com/a/long/path?with=words|someone@example.com|3f2a-77bc-11ee'],
  [false, '王小明|山田太郎']
])('prose is %s of “%s”', (prose, texts) => {
  const levels = texts.split('|')
  expect(isProse({ name: 'x', type: 'text', levels, codes: allRows(levels.length) })).toBe(prose)
})

test('prose is read as words, whether it is named or not', async () => {
  const asWords = { transforms: as('message', 'words', 'pairs'), kernel: 'linear' }
  const settingsFor = async (choices) =>
    (await completeSettings(table, { target: 'team', ...choices }, unattended)).settings
  expect(await settingsFor({})).toMatchObject({ features: ['channel', 'message'], ...asWords })
  expect(await settingsFor({ features: ['message'] })).toMatchObject(asWords)
  expect(await settingsFor({ features: ['channel'] })).toMatchObject({ transforms: [], kernel: 'rbf' })
})

describe.each(['linear', 'rbf'] as const)('a %s model of messages', async (kernel) => {
  const model = await fit(table, 'team', {
    features: ['channel', 'message'],
    transforms: as('message', 'words', 'pairs'),
    kernel,
    holdout: 0.3,
    folds: 0
  })

  test('is accurate, and gives no advice that is meant for numbers', async () => {
    expect((await evaluateModel(table, model)).scores.holdout?.accuracy).toBeGreaterThan(0.8)
    expect(model.warnings).toEqual([])
  })

  test('names the words that speak for each class, and those that drove a prediction', () => {
    const [{ sides }] = strongestWords(model, 15)
    expect(sides[0].map(({ word }) => word)).toContain('account')
    expect(sides[2].map(({ word }) => word)).toContain('driver')
    const why = explain(model, ['chat', 'The invoice is here'])
    expect(why.prediction).toBe('billing')
    expect(why.shares.reasons[0].words![0].word).toBe('invoice')
    const terms = why.contributions.reduce((sum, { term }) => sum + term, why.remainder.sum + why.bias)
    expect(terms).toBeCloseTo(why.score, 4)
  })

  test('scores a typed text from its file, and is refused by SQL and ONNX with the reason', async () => {
    const document = decodeModelFile(encodeModelFile({ name: 'messages', notes: '', model }), 'messages')
    const typed = await scoreTypedRow(document.model, ['chat', 'my "parcel" is\na week late'], unattended)
    expect(typed.predictions).toMatchObject({ labels: Int32Array.of(2) })
    expect((await scoreTypedRow(model, ['chat', 'zzz qqq'], unattended)).note(0).text).toMatch(
      /message.*none of these words was in the training data/
    )
    expect(() => modelAsOnnx(model)).toThrow(/“message” as free text, and ONNX cannot/)
    expect(() => modelAsSql(model, { dialect: 'sqlite', table: 't' })).toThrow(/free text, and SQL cannot/)
    expect(await composeReport(document, null, unattended)).toContain('The words of “message”')
  })
})

test('a model file whose sparse columns are out of range or out of order is refused', async () => {
  const model = await fit(table, 'team', {
    features: ['message'],
    transforms: as('message', 'words'),
    kernel: 'linear',
    sampleRows: 40
  })
  const sparse = model.svm.vectors.sparse!
  for (const indexes of [
    sparse.indexes.with(-1, sparse.columns),
    sparse.indexes.with(0, sparse.indexes[1])
  ]) {
    const svm = { ...model.svm, vectors: { ...model.svm.vectors, sparse: { ...sparse, indexes } } }
    const bytes = encodeModelFile({ name: '', notes: '', model: { ...model, svm } })
    expect(() => decodeModelFile(bytes, 'x')).toThrow(/do not match its words/)
  }
})

test('a model that learnt Thai words with split vowels goes on reading them so', () => {
  const terms = wordsIn('น้ำดื่มทำงาน', true)
  expect(terms).not.toEqual(wordsIn('น้ำดื่มทำงาน'))
  const vocabularies = [{ kind: 'words' as const, terms, rows: new Int32Array(terms.length).fill(1) }]
  const feature = { name: 'text', type: 'text' as const, start: 0, trainingRows: 2, vocabularies }
  const preparation = upgradePreparation({ scaling: 'standard', columns: 0, features: [feature] })
  const { sparse } = encodeRows(preparation, tableOf({ text: ['น้ำดื่มทำงาน'] }), allRows(1))
  expect(sparse?.indexes).toHaveLength(new Set(terms).size)
})
