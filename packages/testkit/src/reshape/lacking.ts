// Takes the members that this module's URL names, such as `tools.restrict`, away from the plugins.
import { forPlugins, onService } from './patch.ts'

for (const part of new Set(new URL(import.meta.url).searchParams.keys())) {
  const [name = '', member = ''] = part.split('.')
  onService<object>(name, (service) => forPlugins(service, member))
}
