import { appHandlers } from './app'
import { compareHandlers } from './compare'
import { exportHandlers } from './export'
import { libraryHandlers } from './library'
import { predictHandlers } from './predict'
import { modelHandlers } from './models'
import { vectorHandlers } from './vectors'

/** The endpoints that main serves itself, from one file for each feature. Any other goes to the job of its name. */
export const handlers = {
  ...appHandlers,
  ...compareHandlers,
  ...exportHandlers,
  ...libraryHandlers,
  ...predictHandlers,
  ...modelHandlers,
  ...vectorHandlers
}
