// How the training file was read, in version 3 of the model file.
import * as version2 from './version-2-reading'

export const source = version2.source
