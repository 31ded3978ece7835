variants = {
}
