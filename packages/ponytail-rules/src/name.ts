export const PLUGIN = 'ponytail-rules'
