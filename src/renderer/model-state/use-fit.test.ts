import { describe, expect, test } from 'vitest'
import { elapse, main } from '../testing/bridge'
import { firstSettings, openLibrary } from '../testing/library'
import { messages } from '../testing/toasts'
import { useFit } from './use-fit'

const fittedCosts = () => main.sent('fit.run').map(({ input }) => input.settings.cost)

describe('the fit store', () => {
  test('takes up the remembered settings and model, and neither fits nor stores them again', async () => {
    const settings = { ...firstSettings, cost: 7 }
    const { iris, models } = await openLibrary({ 'fit-1': { settings, modelId: 4 } })
    models.push({ id: 4, versionId: iris.versionId, settings } as never)
    const fit = useFit(iris)
    await elapse(1000)
    expect(fit).toMatchObject({ settings: { cost: 7 }, model: { id: 4 }, outdated: false })
    expect([...main.sent('fit.run'), ...main.sent('state.write')]).toEqual([])
  })

  test('stores its settings and model under the released key', async () => {
    const { state, fitted } = await openLibrary()
    await fitted()
    expect(state['fit-1']).toEqual({ settings: firstSettings, chosen: ['target'], modelId: 1 })
  })

  test('is outdated while a setting differs from the model’s', async () => {
    const fit = await (await openLibrary()).fitted()
    fit.change({ cost: 5 })
    expect(fit.outdated).toBe(true)
    fit.change({ cost: firstSettings.cost })
    expect(fit.outdated).toBe(false)
  })

  test('carries its settings to a new version of the data, and refits there', async () => {
    const { library, datasets, fitted } = await openLibrary()
    const fit = await fitted()
    fit.change({ seed: 1 })
    datasets[0].versionId = 11
    await library.refresh()
    await elapse()
    expect(main.last('fit.start').input).toMatchObject({
      versionId: 11,
      earlier: { target: 'kind', seed: 1 }
    })
    expect([fit.outdated, main.last('fit.run').input.versionId]).toEqual([true, 11])
  })

  test('keeps only the latest fit’s objectives', async () => {
    const fit = await (await openLibrary()).fitted()
    for (const steps of [10, 20]) {
      void fit.run()
      main.last('fit.run').send({ update: { steps } })
    }
    expect(fit.objectives).toEqual([{ steps: 20 }])
  })

  test('opens a model in place of a running fit, without fitting it again', async () => {
    const { library, models, fitted } = await openLibrary()
    const fit = await fitted()
    void fit.apply({ cost: 5 })
    fit.open(models[0])
    await elapse(1000)
    expect([main.last('fit.run').interrupted, fittedCosts(), library.tab]).toEqual(['cancel', [1, 5], 'fit'])
    expect(fit.settings).toEqual(firstSettings)
  })

  test('forgets a cancelled fit’s objectives', async () => {
    const fit = await (await openLibrary()).fitted()
    void fit.apply({ cost: 5 })
    main.last('fit.run').send({ update: { steps: 10 } })
    fit.request.cancel()
    expect(fit.objectives).toEqual([])
  })

  test('opens a model of earlier data as it is, and fits only when a setting is changed', async () => {
    const { library, datasets, models, fitted, finishFit } = await openLibrary()
    const fit = await fitted()
    await fit.save()
    datasets[0].versionId = 11
    await library.refresh()
    void fit.apply({ cost: 5 })
    await elapse()
    await finishFit()
    fit.open(models[0])
    await elapse(1000)
    await fit.save()
    expect(fit).toMatchObject({ shown: { id: 1 }, isOpened: true, outdated: true, stale: false })
    expect(fittedCosts()).toEqual([1, 5])
    fit.change({ cost: 7 })
    await elapse(1000)
    expect(main.last('fit.run').input).toMatchObject({ versionId: 11, settings: { cost: 7 } })
  })

  test('leaves a saved model on show when the data changes, and the form with it', async () => {
    const { library, datasets, fitted } = await openLibrary()
    const fit = await fitted()
    await fit.save()
    datasets[0].versionId = 11
    await library.refresh()
    await elapse()
    fit.adaptToData({ features: ['width'] })
    await elapse(1000)
    expect([fit.shown?.id, fit.settings?.features, fittedCosts()]).toEqual([1, ['width'], [1]])
  })

  test('keeps a change that is made while a new version of the data is looked over', async () => {
    const { library, datasets, fitted } = await openLibrary()
    const fit = await fitted()
    const start = main.handlers['fit.start']!
    delete main.handlers['fit.start']
    datasets[0].versionId = 11
    await library.refresh()
    await elapse()
    fit.change({ cost: 5 })
    for (const sent of main.sent('fit.start')) await sent.reply(start(sent.input))
    expect(fit.settings?.cost).toBe(5)
  })

  test.each([true, false])('keeps refit = %s when an interval is chosen', async (refit) => {
    const fit = await (await openLibrary()).fitted()
    fit.change({ refit })
    void fit.apply({ interval: 0.9 })
    expect(main.last('fit.run').input.settings).toMatchObject({ refit, interval: 0.9 })
  })

  test('resumes from the model on show, without its time limit', async () => {
    const { fitted, finishFit } = await openLibrary()
    const fit = await fitted()
    void fit.apply({ timeLimitSeconds: 1 })
    const { id } = await finishFit()
    void fit.resume()
    const resumed = { startFrom: id, continuing: true, settings: { timeLimitSeconds: null } }
    expect(main.last('fit.run').input).toMatchObject(resumed)
  })

  test('saves the model on show without fitting it again, and only once', async () => {
    const fit = await (await openLibrary()).fitted()
    await Promise.all([fit.save(), fit.save()])
    await fit.save()
    expect([fit.model?.saved, fittedCosts(), main.sent('model.save').length]).toEqual([true, [1], 1])
  })

  test('a save keeps its fit running when the next refit overtakes it', async () => {
    const { fitted, finishFit, models } = await openLibrary()
    const fit = await fitted()
    fit.change({ cost: 5 })
    await elapse()
    const saved = main.last('fit.run')
    void fit.save()
    void fit.apply({ cost: 9 })
    await finishFit()
    await finishFit({}, saved)
    expect(saved.interrupted).toBeNull()
    expect(models.filter(({ saved }) => saved)).toMatchObject([{ settings: { cost: 5 } }])
    expect(fit.model).toMatchObject({ saved: false, settings: { cost: 9 } })
  })

  test('after a failed fit the old model is stale, and a save fits the settings in its place', async () => {
    const { fitted, finishFit } = await openLibrary()
    const fit = await fitted()
    void fit.apply({ cost: 5 })
    await main.last('fit.run').fail('out-of-memory')
    expect(fit.stale).toBe(true)
    void fit.save()
    await finishFit()
    expect(fit).toMatchObject({ stale: false, model: { saved: true, settings: { cost: 5 } } })
  })

  test('a fit that fails out of sight says so', async () => {
    const { library, penguins, fitted } = await openLibrary()
    const fit = await fitted()
    await library.open(penguins.id, 'fit')
    void fit.run()
    await main.last('fit.run').fail('out-of-memory', 'Too large.')
    expect(messages()).toEqual(['Fitting “iris” failed. Too large.'])
  })

  test('follows a saved model’s new name', async () => {
    const { library, models, fitted } = await openLibrary()
    const fit = await fitted()
    await fit.save()
    models[0].name = 'Final'
    await library.refresh()
    await elapse()
    expect(fit.model?.name).toBe('Final')
  })
})

describe('live refitting', () => {
  test('waits for a first model, and for a feature', async () => {
    const { iris, finishFit } = await openLibrary()
    const fit = useFit(iris)
    await elapse()
    fit.change({ cost: 5 })
    await elapse(1000)
    expect(fittedCosts()).toEqual([])
    void fit.run()
    await finishFit()
    fit.change({ features: [] })
    await elapse(1000)
    expect(fittedCosts()).toEqual([5])
  })

  test('starts from the model on show, and skips the values that a drag has passed', async () => {
    const { fitted, finishFit } = await openLibrary()
    const fit = await fitted()
    for (const cost of [2, 3, 4]) {
      fit.change({ cost })
      await elapse(20)
    }
    const { id } = await finishFit()
    expect([fittedCosts(), main.last('fit.run').input.startFrom]).toEqual([[1, 2, 4], id])
  })

  test('does not try failed settings again', async () => {
    const fit = await (await openLibrary()).fitted()
    fit.change({ cost: 'hard' })
    await elapse()
    await main.last('fit.run').fail('not-separable')
    await elapse(1000)
    expect(fittedCosts()).toEqual([1, 'hard'])
  })

  test('turns itself off after a slow fit, and on again after a quick one', async () => {
    const { fitted, finishFit } = await openLibrary()
    const fit = await fitted()
    void fit.run()
    await finishFit({ fitSeconds: 2 })
    fit.change({ cost: 5 })
    await elapse(1000)
    expect(fit.live).toEqual({ enabled: false, notice: expect.stringContaining('Press Fit after a change') })
    expect(fittedCosts()).toEqual([1, 1])
    void fit.run()
    await finishFit()
    expect(fit.live).toEqual({ enabled: true, notice: null })
  })

  test('turns itself off during a fit that goes on and on', async () => {
    const fit = await (await openLibrary()).fitted()
    void fit.run()
    await elapse(5000)
    expect(fit.live.enabled).toBe(false)
  })

  test('stays off if the user turned it off, and catches up when turned on', async () => {
    const { fitted, finishFit } = await openLibrary()
    const fit = await fitted()
    fit.live.enabled = false
    void fit.run()
    await finishFit()
    fit.change({ cost: 5 })
    await elapse(1000)
    expect(fittedCosts()).toEqual([1, 1])
    fit.live.enabled = true
    await elapse()
    expect(fittedCosts()).toEqual([1, 1, 5])
  })
})
