// The direction of imports. docs/architecture.md says what each folder holds.

/** Every folder of src/. A file imports, types included, only from its own folder and those before it. */
const folders = `
  core core/numeric core/table core/splits
  core/svm core/svm/formulations core/svm/simd core/svm/solvers core/svm/learning core/svm/parallel
  core/features core/formulas core/tasks core/relevance core/settings core/defaults core/pipeline core/evaluate core/yardsticks core/search core/search/best
  core/predict core/labels core/update core/explore core/steps core/view core/explain
  presentation presentation/charts presentation/pictures
  files files/read/bytes files/read/grid files/read/text files/read/workbook files/read/parquet files/read
  files/write files/model-file
  files/export files/export/onnx files/export/sql files/export/report
  operations/threads operations operations/stack operations/predict operations/export
  contract library
  worker worker/jobs
  main main/jobs main/window main/library main/handlers main/app
  cli page preload
  renderer/bridge renderer/state renderer/model-state renderer/ui renderer/charts renderer/charts/points renderer/charts/regions
  renderer/model-parts renderer/import renderer/update renderer/steps renderer/transforms renderer/help renderer/export renderer/explain
  renderer/fit/performance renderer/fit/importance renderer/fit/select renderer/fit/tune renderer/fit/best renderer/fit/worth renderer/fit/labels renderer/fit/settings
  renderer/fit/views renderer/fit/vectors renderer/fit/solver renderer/fit/overview renderer/fit
  renderer/data renderer/explore renderer/compare renderer/predict renderer/shell renderer
`
  .trim()
  .split(/\s+/)

/** A process's entry point stands above the folders beside it. */
const entries = '^src/(main|worker)/index\\.ts$'
const tabs = '(data|explore|fit|compare|predict)'
const filesIn = (names) => `^src/(${names.join('|')})/[^/]+$`
const under = (...names) => `^src/(${names.join('|')})/`
const packages = (...names) => `(^|node_modules/(@types/)?)(${names.join('|')})(/|$)`
const forbid = (name, from, to) => ({ name, severity: 'error', from, to })

export default {
  forbidden: [
    forbid('cycle', {}, { circular: true }),
    forbid('unresolved', {}, { couldNotResolve: true, pathNot: '\\?modulePath$' }),
    forbid('unlisted-folder', { path: '^src/', pathNot: filesIn(folders) }, {}),
    forbid('entry-point', {}, { path: entries }),
    ...folders
      .slice(0, -1)
      .map((folder, place) =>
        forbid(
          'later-folder',
          { path: filesIn([folder]), pathNot: entries },
          { path: filesIn(folders.slice(place + 1)) }
        )
      ),
    forbid(
      'other-tab',
      { path: `^src/renderer/${tabs}/` },
      { path: `^src/renderer/${tabs}/`, pathNot: '^src/renderer/$1/' }
    ),
    forbid(
      'node-only',
      { path: under('core', 'presentation', 'contract', 'preload', 'renderer') },
      { dependencyTypes: ['core'] }
    ),
    forbid(
      'other-process',
      { path: under('cli', 'preload', 'renderer') },
      { path: under('library', 'worker', 'main') }
    ),
    forbid(
      'other-process',
      { path: under('preload', 'renderer') },
      { path: under('files', 'operations', 'cli') }
    ),
    forbid(
      'fits-in-the-window',
      { path: under('renderer', 'presentation') },
      { path: under('core/svm/simd', 'core/svm/parallel'), dependencyTypesNot: ['type-only'] }
    ),
    forbid('electron', { pathNot: under('main', 'preload') }, { path: packages('electron') }),
    forbid('sqlite', { pathNot: under('library') }, { path: packages('better-sqlite3') }),
    forbid(
      'interface',
      { pathNot: under('renderer') },
      { path: packages('vue', 'pinia', 'chart\\.js', 'reka-ui') }
    )
  ],
  options: {
    exclude: '^src/.*(\\.test\\.ts$|/testing/|/assembly/)',
    doNotFollow: 'node_modules',
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types']
    }
  }
}
