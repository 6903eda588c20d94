import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { MODEL_FILE_VERSION } from '#files/model-file/model-file'
import { migrations } from '../src/main/store/migrations'
import { expect, fitInput, sample, test, type Margin } from './harness'

const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name)
const libraryOf = (margin: Margin) => join(margin.dataFolder, 'library.sqlite')

/** Scores fixtures/new-rows.csv, which has a gap and an unseen level, and gives the exported CSV. */
async function predict(margin: Margin, modelId: number): Promise<string> {
  const { handle } = await margin.choose(fixture('new-rows.csv'))
  const scoring = { modelId, rows: { from: 'file' as const, file: handle, options: {} }, mapping: [] }
  await margin.dialogs.save(margin.file('scored.csv'))
  await margin.call('predict.export', {
    resultKey: handle,
    scoring,
    view: null,
    format: 'csv',
    name: 'scored',
    rowCount: 4
  })
  return readFileSync(margin.file('scored.csv'), 'utf8')
}

/** The wording of a note may change, and a score's last digits may differ between processors. */
function expectPredictions(csv: string, name: string) {
  const answers = (text: string) =>
    text
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((line) => line.split(',').slice(3, 7))
  const wanted = answers(readFileSync(fixture(`${name}-predictions.csv`), 'utf8'))
  expect(answers(csv).map(([label, ...numbers]) => [label, ...numbers.map(Number)])).toEqual(
    wanted.map(([label, ...numbers]) => [
      label,
      ...numbers.map((number) => expect.closeTo(Number(number), 4))
    ])
  )
}

if (process.env.WRITE_FIXTURES) {
  test('writes the fixtures of the present formats', async ({ margin }) => {
    const features = ['island', 'bill_length_mm', 'body_mass_g']
    const settings = { target: 'sex', features, probability: true, sampleRows: 100 }
    const input = await fitInput(margin, await margin.importFile(sample('penguins.csv')), settings)
    const modelId = (await margin.call('fit.run', input)).id
    await margin.call('model.save', { modelId })
    await margin.call('scores.model', { modelId })
    await margin.dialogs.save(fixture(`model-${MODEL_FILE_VERSION}.json`))
    await margin.call('export.model', { modelId, format: 'model', sql: { dialect: 'sqlite', table: 'rows' } })
    const predictions = await predict(margin, modelId)
    await margin.quit()
    writeFileSync(
      fixture(`library-${migrations.length}.sqlite.gz`),
      gzipSync(readFileSync(libraryOf(margin)))
    )
    writeFileSync(fixture(`library-${migrations.length}-predictions.csv`), predictions)
    writeFileSync(fixture(`model-${MODEL_FILE_VERSION}-predictions.csv`), predictions)
  })
} else {
  const upTo = (last: number) => Array.from({ length: last }, (_, at) => at + 1)

  for (const version of upTo(migrations.length)) {
    test(`a library of version ${version} opens, shows its scores and predicts`, async ({ unlaunched }) => {
      writeFileSync(libraryOf(unlaunched), gunzipSync(readFileSync(fixture(`library-${version}.sqlite.gz`))))
      const margin = await unlaunched.launch()
      await margin.page.getByRole('tab', { name: 'Compare' }).click()
      const [dataset] = await margin.call('library.datasets', null)
      const [model] = await margin.call('model.list', { datasetId: dataset.id })
      await expect(margin.page.getByRole('main').getByText(model.name).first()).toBeVisible()
      const { crossValidation } = await margin.call('scores.model', { modelId: model.id })
      expect(crossValidation?.accuracy).toBeGreaterThan(0.7)
      expectPredictions(await predict(margin, model.id), `library-${version}`)
      expect((await margin.call('dataset.reread', { datasetId: dataset.id, options: {} })).rowCount).toBe(344)
    })
  }

  test('a model file of each version imports and predicts', async ({ margin }) => {
    for (const version of upTo(MODEL_FILE_VERSION)) {
      const { handle } = await margin.choose(fixture(`model-${version}.json`))
      const { id } = await margin.call('model.import', { file: handle })
      expectPredictions(await predict(margin, id), `model-${version}`)
    }
  })
}
