return function(n)
	local remainders, halves = 0, 0.0
	for i = 0, n - 1 do
		remainders = remainders + i % 7
		halves = halves + i * 0.5
	end
	return remainders + halves
end
