export default function doNothing() {}
